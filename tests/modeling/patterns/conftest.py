import pytest


@pytest.fixture
def small_forests(monkeypatch):
    """Ten trees and only SHAP, which are enough for planted dinners."""
    from modeling.methods.patterns import forest, quality

    monkeypatch.setattr(forest, "FIRST_TREES", 5)
    monkeypatch.setattr(forest, "TREES", 10)
    monkeypatch.setattr(quality, "EXPLAINERS", {"shap": quality.EXPLAINERS["shap"]})
