PYTHON ?= python3
BIN := .venv/bin

# A strict editable install links file by file, so it is redone when the list of files changes.
FILES := $(shell find pipeline stages -type f -not -path '*/__pycache__/*' | sort | cksum | cut -d' ' -f1)
LINKED := build/linked-$(FILES)
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --config-settings editable_mode=strict

SPACY ?= en_core_web_sm
SPEECH = $(DATA)/audio_librispeech
measure = $(BIN)/python benchmarks/$(1) > build/table.md && echo | cat build/table.md - | tee -a build/bench.md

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

# The tables also go to build/bench.md.
bench: install .venv/extra-bench
	@test -n "$(DATA)" -a -n "$(CAPTIONS)" || \
		{ echo "Name the data folder and an hour of captions: make bench DATA=... CAPTIONS=..." >&2; exit 2; }
	@rm -f build/bench.md
	$(call measure,transcribe.py $(SPEECH) --model tiny base small --orders 3)
	$(call measure,transcribe.py $(SPEECH) --model base small --noise-db 10)
	$(call measure,transcribe.py $(SPEECH) --model base small --minutes 0.25 --peers faster-whisper)
	$(call measure,long_recording.py $(SPEECH))
	$(call measure,pipeline.py $(DATA) --captions $(CAPTIONS) --spacy $(SPACY))
	$(call measure,beam.py $(DATA)/how2/test.jsonl.gz)
	$(call measure,cleaning.py $(DATA) --bert --spacy $(SPACY))
	$(call measure,training.py $(DATA))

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
