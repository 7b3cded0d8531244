import html
import re

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver
from django.utils.html import strip_tags


def text_of(response):
    """What a reader of the page sees, with white space folded."""
    visible = re.sub(r"<script.*?</script>", "", response.text, flags=re.DOTALL)
    visible = re.sub(r"</(dt|li)>|</a><a ", lambda tag: " " + tag[0], visible)
    return " ".join(html.unescape(strip_tags(visible)).split())


def queries_for(client, url):
    client.get(url)
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200
    return len(queries)


def route_names(patterns):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            prefix = f"{pattern.namespace}:" if pattern.namespace else ""
            yield from (prefix + name for name in route_names(pattern.url_patterns))
        else:
            yield pattern.name


def asks_first(response, action):
    """Say whether each button of the form that posts to `action` is folded away until asked for."""
    form = re.search(f'<form[^>]* action="{action}".*?</form>', response.text, re.DOTALL)[0]
    in_view = re.sub(r'<details class="confirm">.*?</details>', "", form, flags=re.DOTALL)
    return "<button" in form and "<button" not in in_view
