import html
import re

from django.db import connection
from django.test.utils import CaptureQueriesContext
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
