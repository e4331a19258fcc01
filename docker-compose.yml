# Needs Docker Engine 28 or later. Before that, other machines can reach a port on loopback.
name: antilogy

x-antilogy: &antilogy
  build: &build
    context: .
    dockerfile: docker/Dockerfile
    target: serve
  # A later file wins. Anything under `environment` would beat both.
  env_file:
    - docker/defaults.env
    - path: .env
      required: false
  volumes:
    - data:/data
  extra_hosts:
    - host.docker.internal:host-gateway # For a second reader that runs on this machine.
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy
  healthcheck:
    test: [CMD-SHELL, 'test -n "$$(find "$$ANTILOGY_HEARTBEAT_FILE" -mmin -1)"']
    interval: 10s
    start_period: 15m # A first start downloads the backbone.

services:
  api:
    <<: *antilogy
    command: [antilogy, serve]
    environment:
      # Inside the container. In .env, ANTILOGY_PORT chooses the port that is published.
      ANTILOGY_HOST: 0.0.0.0
      ANTILOGY_PORT: 8000
    ports:
      - 127.0.0.1:${ANTILOGY_PORT:-8000}:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        # Without a ProxyHandler of its own, urllib would ask HTTP_PROXY.
        - |
          import os, urllib.request as r
          r.build_opener(r.ProxyHandler({})).open(f"http://127.0.0.1:{os.environ['ANTILOGY_PORT']}/readyz")
      interval: 10s
      start_period: 15m

  worker:
    <<: *antilogy
    command: [antilogy, worker]

  scheduler:
    <<: *antilogy
    command: [antilogy, scheduler]

  trainer:
    <<: *antilogy
    build:
      <<: *build
      target: train
    command: [antilogy, trainer]

  migrate:
    <<: *antilogy
    command: [antilogy, db, upgrade]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      disable: true

  redis:
    image: redis:7-alpine
    user: redis
    # It only carries direct requests, so it keeps nothing on disk.
    command: [redis-server, --save, ""]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  postgres:
    image: postgres:17-alpine
    user: postgres
    environment:
      POSTGRES_USER: antilogy
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-antilogy}
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      # Over TCP, since the server that creates the database listens on a socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, antilogy]
      interval: 5s
      start_period: 1m

volumes:
  data:
  postgres:
