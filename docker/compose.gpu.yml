# docker compose -f docker-compose.yml -f docker/compose.gpu.yml up
x-gpu: &gpu
  resources:
    reservations:
      devices:
        - driver: nvidia
          count: all # Each worker then takes a card of its own.
          capabilities: [gpu]

services:
  worker:
    build:
      target: serve-gpu
    image: antilogy-worker-gpu
    environment:
      ANTILOGY_DEVICE: ${ANTILOGY_DEVICE:-cuda}
    deploy: *gpu

  trainer:
    build:
      args:
        TORCH_INDEX: ""
    image: antilogy-trainer-gpu
    environment:
      ANTILOGY_DEVICE: ${ANTILOGY_DEVICE:-cuda}
    deploy: *gpu
