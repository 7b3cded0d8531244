"""A household on the day of the mailing, making the requests that its browser would."""

import json
import random
import re
from pathlib import Path

from gevent import sleep
from locust import FastHttpUser, task

SESSIONS = json.loads(Path("sessions.json").read_text())
SECONDS_TO_READ = (5, 15)
ROUND = 10
LEAST = "/account/logout/"  # the lightest signed-in page: a heading and one button
ACTION = re.compile(r'action="(/answer/(\d+)/)')
TOKEN = re.compile(r'name="csrfmiddlewaretoken" value="(\w+)"')
OPTION = re.compile(r'name="value" value="(\d+)"')
LOWEST = re.compile(r"A number from ([\d,.]*\d)")


class Household(FastHttpUser):
    def on_start(self) -> None:
        self.household, session = SESSIONS.popitem()
        self.cookies = {"sessionid": session}
        self.random = random.Random(self.household)
        self.read()  # locust starts several in the very same millisecond

    @task
    def sitting(self) -> None:
        for page in ["/usage/", LEAST, "/audit/"]:
            self.visit(page)
            self.read()
        page = self.visit("/answer/")
        for _ in range(ROUND):
            self.visit("/audit/glance/")
            self.read()
            if not (action := ACTION.search(page)):  # the pause after a round
                break
            page = self.answer(page, *action.groups())

    def answer(self, page: str, url: str, question: str) -> str:
        lowest = LOWEST.search(page)
        value = self.random.choice(OPTION.findall(page) or [lowest[1] if lowest else "1"])
        form = {"csrfmiddlewaretoken": TOKEN.search(page)[1], "value": value}
        with self.client.post(
            url, data=form, name="answer", catch_response=True, **self.like_a_browser()
        ) as response:
            if response.status_code != 302:
                response.failure(f"the answer {value} to {question} got {response.status_code}")
                return ""
        with Path("acknowledged.csv").open("a") as file:
            file.write(f"{self.household},{question},{value.replace(',', '')}\n")
        return self.visit(response.headers["Location"])

    def visit(self, url: str) -> str:
        with self.client.get(
            url, name=url.partition("?")[0], catch_response=True, **self.like_a_browser()
        ) as response:
            if response.status_code != 200:
                response.failure(f"it got {response.status_code}")
        self.cookies |= {cookie.name: cookie.value for cookie in self.client.cookiejar}
        self.client.cookiejar.clear()
        return response.text or ""

    def like_a_browser(self) -> dict[str, object]:
        cookies = "; ".join(map("=".join, self.cookies.items()))
        return {"headers": {"Cookie": cookies}, "allow_redirects": False}

    def read(self) -> None:
        sleep(self.random.uniform(*SECONDS_TO_READ))
