"""How well a method groups each labelled list of names in a folder.

uv run python -m lead_assets_tests.benchmarks.name_accuracy FOLDER [--method published]
"""

import argparse
import time

from lead_assets.identity.names import resolve_names
from lead_assets.settings.identity import IdentitySettings
from lead_assets_tests.benchmarks.clusters import agreement, read_lists, report


def judge(labelled, settings):
    started = time.process_time()
    found = resolve_names(labelled["name"], settings)
    seconds = time.process_time() - started
    rows = labelled.join(found, on="name", how="left")
    return agreement(rows["company_id"], rows["entity_id"]) | {"cpu_seconds": seconds}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--method", default="default", choices=["default", "published"])
    arguments = parser.parse_args()
    settings = IdentitySettings(name_matching=arguments.method)
    lists = read_lists(arguments.folder)
    report(arguments.method, {case: judge(rows, settings) for case, rows in lists.items()})


if __name__ == "__main__":
    main()
