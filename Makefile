# `make run` and `make test` each set up all that they need. Add GPU=1 for a CUDA card.
PYTHON ?= python3
FLAVOUR := $(if $(filter 1,$(GPU)),-gpu)
SERVE := .venv-serve$(FLAVOUR)
DEV := .venv$(FLAVOUR)
PEER := .venv-peer
DATA ?= data
TORCH_INDEX ?= $(if $(FLAVOUR),,https://download.pytorch.org/whl/cpu)
PINS := --constraint constraints.txt
SPECIFICATIONS := pyproject.toml constraints.txt

.PHONY: run test images lint bench pin

run: $(SERVE)/installed
	$(SERVE)/bin/antilogy serve $(ARGS)

# The tests start hundreds of processes. Under PYTHONDONTWRITEBYTECODE each would compile the package.
test: $(DEV)/installed
	tests/install-tools.sh $(DEV)
	$(DEV)/bin/python -m compileall -q models worker service training alembic
	OMP_NUM_THREADS=1 $(DEV)/bin/pytest --numprocesses 2 $(ARGS)

images: $(DEV)/installed
	tests/install-tools.sh $(DEV)
	$(DEV)/bin/pytest --capture no tests/images/check_images.py $(ARGS)

lint: $(DEV)/installed
	$(DEV)/bin/ruff check .
	$(DEV)/bin/ruff format --check .
	$(DEV)/bin/mypy
	$(DEV)/bin/lint-imports --no-logo

bench: $(DEV)/installed $(PEER)/installed
	tests/install-tools.sh $(DEV)
	PYTHONPATH=benchmarks:tests $(DEV)/bin/python -m speed --data '$(DATA)' --peer $(PEER) $(ARGS)

# It needs a card, unless CPU=1.
gpu-check: CHECKED := $(if $(filter 1,$(CPU)),.venv,.venv-gpu)
gpu-check:
	$(MAKE) --no-print-directory $(CHECKED)/installed GPU=$(if $(filter 1,$(CPU)),,1)
	command -v redis-server >/dev/null || tests/install-tools.sh $(CHECKED)
	PYTHONPATH=tests $(CHECKED)/bin/python benchmarks/gpu_check.py $(if $(filter 1,$(CPU)),--cpu) $(ARGS)

.PHONY: gpu-check

$(PEER)/installed: benchmarks/speed/peer.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

pin: $(DEV)/installed
	$(DEV)/bin/pip freeze --exclude-editable | sed 's/+cpu$$//' \
		| grep -Eiv '^(nvidia|cuda|triton)' \
		| awk '1; sub(/^onnxruntime==/, "onnxruntime-gpu==")' > constraints.txt

$(SERVE)/installed: EXTRAS :=
$(DEV)/installed: EXTRAS := [dev]
$(SERVE)/installed $(DEV)/installed: $(SPECIFICATIONS)
	@$(PYTHON) scripts/check_system.py
	$(PYTHON) -m venv $(@D)
	@echo "Installing into $(@D). This happens once."
	$(if $(EXTRAS),sh scripts/install-cpu-torch.sh $(@D)/bin/pip '$(TORCH_INDEX)')
	$(@D)/bin/pip install --quiet --disable-pip-version-check $(PINS) --editable '.$(EXTRAS)'
ifdef FLAVOUR
	$(@D)/bin/pip uninstall --quiet --yes onnxruntime onnxruntime-gpu
	$(@D)/bin/pip install --quiet $(PINS) 'onnxruntime-gpu[cuda,cudnn]'
endif
	touch $@
