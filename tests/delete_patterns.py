"""Shows that deleting any one regular expression fails a test.

    python -m tests.delete_patterns SOURCES PYTEST_ARGUMENT...
    python -m tests.delete_patterns curator/hygiene,curator/relations tests/hygiene tests/relations

The tests run once, to learn which of them make each pattern match. Then each pattern in turn is made to match
nothing, and those tests run again in a forked process until one fails. A test that starts another process
cannot see the deletion. Wording rules are left out, since `test_wording_rules.py` deletes each of their
alternatives in every run.
"""

import ast
import functools
import json
import os
import re
import signal
import sys
import time
from collections import defaultdict
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol

from curator.text import patterns
from tests.support import live_objects

PROJECT = Path(patterns.__file__).parents[2]
METHODS = ("search", "match", "fullmatch", "findall", "finditer", "sub", "subn", "split")
SECONDS_FOR_A_PATTERN = 10
SECONDS_FOR_A_HANG = 60

compile_for_real = re._compile
matched_places = set()
deleted_places = set()


def places_in(sources):
    """Return the file and line of each call that defines a pattern."""
    places = set()
    for source in sources:
        path = PROJECT / source
        for file in [path] if path.is_file() else path.rglob("*.py"):
            if file.parent.name == "_released" or file == Path(patterns.__file__):
                continue
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Call) and _defines_a_pattern(ast.unparse(node.func)):
                    places.add((str(file), node.lineno))
    return places


def _defines_a_pattern(function):
    return function in ("lazy", "re.compile", *(f"re.{method}" for method in METHODS))


class WatchedPattern:
    """Stands in for a compiled pattern. It notes when it matches, and matches nothing once it is deleted."""

    def __init__(self, compiled, place):
        self._compiled = compiled
        self._place = place

    def __getattr__(self, name):
        if name in METHODS:
            return functools.partial(self._call, name)
        return getattr(self._compiled, name)

    def _call(self, method, *arguments, **options):
        compiled = self._compiled
        if self._place in deleted_places:
            compiled = compile_for_real("(?!)" if isinstance(compiled.pattern, str) else b"(?!)", 0)
        result = getattr(compiled, method)(*arguments, **options)
        if method in ("search", "match", "fullmatch"):
            has_matched = result is not None
        else:
            has_matched = compiled.search(arguments[1] if method in ("sub", "subn") else arguments[0])
        if has_matched:
            matched_places.add(self._place)
        return result


def watch(places):
    """Make `re` and `lazy` hand out watched patterns to the calls at these places."""

    def compile_watched(pattern, flags, depth=2):
        if isinstance(pattern, WatchedPattern):
            return pattern
        caller = sys._getframe(depth)
        place = (caller.f_code.co_filename, caller.f_lineno)
        compiled = compile_for_real(pattern, flags)
        return WatchedPattern(compiled, place) if place in places else compiled

    re._compile = compile_watched
    patterns.lazy = lambda pattern, flags=0: compile_watched(pattern, flags)


def in_a_fork(function):
    """Return the function's result, or None if its process died."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            with os.fdopen(writing, "w") as pipe:
                json.dump(function(), pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return json.loads(answer) if answer else None


def passes(items, index, next_index=None):
    following = None if next_index is None else items[next_index]
    return not any(report.failed for report in runtestprotocol(items[index], log=False, nextitem=following))


def record(items):
    """Return the seconds, the index and the matching patterns of each test that passes."""
    caches = [one for one in live_objects() if type(one) is functools._lru_cache_wrapper]
    caches = [one for one in caches if getattr(one, "__module__", "").startswith("curator.")]
    records = []
    for index in range(len(items)):
        matched_places.clear()
        for cache in caches:
            cache.cache_clear()
        start = time.process_time()
        if passes(items, index, index + 1 if index + 1 < len(items) else None):
            records.append((time.process_time() - start, index, sorted(matched_places)))
        else:
            print(f"{items[index].nodeid} fails with nothing deleted, and is left out", flush=True)
    return records


def survives(place, items, indexes):
    deleted_places.add(place)
    signal.alarm(SECONDS_FOR_A_HANG)
    start = time.monotonic()
    for index in indexes:
        if not passes(items, index):
            return False
        if time.monotonic() - start > SECONDS_FOR_A_PATTERN:
            break
    return True


class Deletions:
    """A plugin that takes the place of pytest's own run of the tests."""

    def __init__(self, places):
        self.places = places
        self.unnoticed = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session):
        if session.testsfailed:
            return True
        tests_by_place = defaultdict(list)
        for _, index, places in sorted(in_a_fork(lambda: record(session.items))):
            for file, line in places:
                tests_by_place[file, line].append(index)
        self.unnoticed = 0
        for place in sorted(self.places):
            indexes = tests_by_place[place]
            if not indexes:
                self.report(place, "matches in no test")
            elif in_a_fork(functools.partial(survives, place, session.items, indexes)):
                self.report(place, "can be deleted")
        return True

    def report(self, place, verdict):
        file, line = place
        print(f"{Path(file).relative_to(PROJECT)}:{line}: {verdict}", flush=True)
        self.unnoticed += 1


def main(sources, *pytest_arguments):
    deletions = Deletions(places_in(sources.split(",")))
    watch(deletions.places)
    pytest.main(["-qq", *pytest_arguments], plugins=[deletions])
    if deletions.unnoticed is None:
        return 2
    print(f"{deletions.unnoticed} of {len(deletions.places)} patterns can be deleted unnoticed")
    return 1 if deletions.unnoticed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
