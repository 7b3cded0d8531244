"""Health checks. They come before all other middleware, so they need no host name, TLS or login."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone

from energyminder.status import findings

CHECKS: dict[str, Callable[[], list[findings.Finding]]] = {
    "/health": lambda: [findings.database()],
    "/health/all": lambda: findings.findings(now=timezone.now()),
}


def health_middleware(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        if (check := CHECKS.get(request.path.rstrip("/"))) is None:
            return get_response(request)
        is_well = {finding.key: finding.is_well for finding in check()}
        status = 200 if all(is_well.values()) else 503
        return JsonResponse(is_well, status=status, headers={"Cache-Control": "no-store"})

    return middleware
