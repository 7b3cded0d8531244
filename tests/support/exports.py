import pandas as pd


def table(archive, name):
    return pd.read_csv(archive.open(name), keep_default_na=False, dtype=str)


def rows_of(archive, name):
    return table(archive, name).to_numpy().tolist()
