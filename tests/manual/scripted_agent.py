"""Stands in for `claude --print` in the guides. It knows the answers about their repository, and no others."""

import json
import sys

from tests.inference.small_server import job_input

RESULTS = {
    "Totals": {
        "verdict": "holds",
        "reason": "`total` sums the lines.",
        "citations": [{"path": "src/cart/total.py", "quote": "sum(line.cents for line in lines)"}],
    },
    "Sessions": {
        "verdict": "holds",
        "reason": "`is_valid` compares the token.",
        "citations": [{"path": "src/auth/session.py", "quote": "def is_valid(token, expected)"}],
    },
    "payment": {
        "verdict": "false",
        "reason": "A payment is tried three times.",
        "citations": [{"path": "src/pay/charge.py", "quote": "ATTEMPTS = 3"}],
        "rewrite": "A failed payment is tried three times.",
    },
}
QUOTE = "a refund has to go back to the card that paid"


def result_for(statement):
    (word,) = [word for word in RESULTS if word in statement["text"]]
    return {"id": statement["id"], **RESULTS[word]}


def answer(job):
    if "statements" in job:
        return {"results": [result_for(statement) for statement in job["statements"]]}
    citations = [{"turn": turn["id"], "quote": QUOTE} for turn in job["turns"] if QUOTE in turn["text"]]
    lesson = "A refund goes back to the card that paid, never to store credit."
    return {"lessons": [{"text": lesson, "type": "constraint", "citations": citations}]}


if __name__ == "__main__":
    if "--version" in sys.argv:
        print("2.1.0")
    else:
        job = job_input({"messages": [{"content": sys.stdin.read()}]})
        usage = {"stand-in": {"inputTokens": 1900, "outputTokens": 200}}
        print(json.dumps({"is_error": False, "result": json.dumps(answer(job)), "modelUsage": usage}))
