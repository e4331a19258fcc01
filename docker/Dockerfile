# Three images: `serve` on a CPU, `serve-gpu`, and `train`, which adds PyTorch.
ARG BASE=python:3.11-slim
FROM $BASE AS base
ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore PYTHONUNBUFFERED=1
# Antilogy sets these itself. Here they also cover any other program that is run in the image.
ENV ORT_DISABLE_TELEMETRY=1 HF_HUB_DISABLE_TELEMETRY=1
RUN useradd --uid 1000 --create-home antilogy && install -d -o antilogy /data
WORKDIR /data
# The dependencies have a layer of their own, which a change to the code leaves alone.
COPY pyproject.toml constraints.txt /requirements/
RUN python -c "import tomllib; print(*tomllib.load(open('/requirements/pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" \
    | pip install -c /requirements/constraints.txt -r /dev/stdin s3fs

FROM base AS wheel
COPY . /source
RUN pip wheel --no-deps --wheel-dir /wheel /source

FROM base AS serve-gpu
RUN pip uninstall -y onnxruntime \
 && pip install -c /requirements/constraints.txt "onnxruntime-gpu[cuda,cudnn]"
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install --no-deps /wheel/*.whl
USER antilogy
CMD ["antilogy", "worker"]

FROM base AS train
# On CUDA, PyTorch would compile some products with Triton, which needs a C compiler.
ENV TORCH_DISABLE_NATIVE_JIT=1
# The GPU override empties this, which gives PyPI's CUDA build.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
COPY scripts/install-cpu-torch.sh /requirements/
RUN cd /requirements && sh install-cpu-torch.sh pip "$TORCH_INDEX" \
 && python -c "import tomllib; extras = tomllib.load(open('pyproject.toml', 'rb'))['project']['optional-dependencies']; print(*extras['torch'], *extras['train'], sep='\n')" \
    | grep -v ^antilogy | pip install -c constraints.txt -r /dev/stdin
# Copied, because buildah 1.28 found a mount of the cached wheel stage empty.
COPY --from=wheel /wheel /wheel
RUN pip install --no-deps /wheel/*.whl
USER antilogy
CMD ["antilogy", "trainer"]

FROM base AS serve
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install --no-deps /wheel/*.whl
USER antilogy
CMD ["antilogy", "serve"]
