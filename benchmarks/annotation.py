"""Round trips of a data set through BRAT's files and through a translator: what is lost, and time.

python -m benchmarks.annotation DATA [--language ja]
"""

import argparse
import re
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import factmill
from factmill.schemas.docred import LabelledDocument
from factmill.training.files import load_documents
from factmill.workers.segmenter import Segmenter


def timed(name: str, step: Callable[[], object]) -> None:
    started = time.process_time()
    step()
    print(f"{name}: {time.process_time() - started:.2f} CPU seconds")


def mentions_and_labels(document: LabelledDocument) -> object:
    """What must be the same however the text is cut into words."""
    passage = document.passage
    entities = [
        [
            (passage.sentence_of(each), "".join("".join(passage.words[slice(*each[:2])]).split()))
            for each in entity
        ]
        for entity in passage.entities
    ]
    return entities, document.labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--language", default="en")
    arguments = parser.parse_args()
    data, language = arguments.data, arguments.language
    documents = load_documents(data)
    timed("loading the segmenter", lambda: Segmenter(language))
    with tempfile.TemporaryDirectory() as scratch:
        brat, tagged, out = (Path(scratch, name) for name in ("brat", "tagged.xml", "out.json"))

        def compare(key: Callable[[LabelledDocument], object] = lambda each: each) -> None:
            same = sum(
                key(a) == key(b) for a, b in zip(documents, load_documents(out), strict=True)
            )
            print(f"  {same:,} of {len(documents):,} documents came back the same")

        def project() -> None:
            factmill.project_import(data, tagged, out, language=language)

        timed("review export", lambda: factmill.review_export(data, brat))
        timed("review import", lambda: factmill.review_import(brat, out))
        compare()
        timed("project export", lambda: factmill.project_export(data, tagged))
        timed("project import, untranslated", project)
        compare()
        # No sentence is now as it was, so that each is cut into words afresh.
        tagged.write_text(re.sub("(</s)", r" \1", tagged.read_text("utf-8")), "utf-8")
        timed("project import, with new words", project)
        compare(mentions_and_labels)


if __name__ == "__main__":
    main()
