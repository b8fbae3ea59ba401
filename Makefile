PYTHON ?= python3
BIN := .venv/bin

# A strict editable install links file by file, so it is redone when the list of files changes.
FILES := $(shell find pipeline stages -type f -not -path '*/__pycache__/*' | sort | cksum | cut -d' ' -f1)
LINKED := build/linked-$(FILES)
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --config-settings editable_mode=strict

.PHONY: install demo test lint bench clean

install: $(LINKED)

demo: install
	$(BIN)/vidgist summarize demo/how-to.mp4

test: install .venv/extra-test
	$(BIN)/pytest -q

lint: install .venv/extra-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p vidgist
	$(BIN)/lint-imports

bench: install .venv/extra-bench
	@test -n "$(DATA)" || { echo "Name the data folder: make bench DATA=..." >&2; exit 2; }
	$(BIN)/python benchmarks/transcribe.py $(DATA)/audio_librispeech --model base small
	$(BIN)/python benchmarks/cleaning.py $(DATA) --bert
	$(BIN)/python benchmarks/training.py $(DATA)
	$(BIN)/python benchmarks/beam.py $(DATA)/how2/test.jsonl.gz

clean:
	rm -rf .venv build dist *.egg-info

$(BIN)/pip:
	$(PYTHON) -m venv .venv

$(LINKED): pyproject.toml constraints.txt $(BIN)/pip
	$(INSTALL) --editable .
	rm -f build/linked-*
	touch $@

.venv/extra-%: pyproject.toml constraints.txt $(BIN)/pip
	$(INSTALL) --editable '.[$*]'
	touch $@
