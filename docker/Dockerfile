# Three images: `serve` on a CPU, `serve-gpu`, and `train`, which adds PyTorch.
FROM python:3.11-slim AS base
ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore PYTHONUNBUFFERED=1
RUN useradd --uid 1000 --create-home antilogy && install -d -o antilogy /data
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
# The GPU override empties this, which gives PyPI's CUDA build.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install -c /requirements/constraints.txt ${TORCH_INDEX:+--extra-index-url $TORCH_INDEX} torch
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip install -c /requirements/constraints.txt "$(echo /wheel/*.whl)[train]"
USER antilogy
CMD ["antilogy", "trainer"]

FROM base AS serve
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install --no-deps /wheel/*.whl
USER antilogy
CMD ["antilogy", "serve"]
