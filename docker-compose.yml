# The service, Redis and PostgreSQL; `--profile dask` adds a Dask cluster. See docs/operation.md.
# CORYMB_API_KEYS and POSTGRES_PASSWORD have no defaults: put them in a file named .env.

x-hardened: &hardened
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  networks: [backend]

x-corymb: &corymb
  <<: *hardened
  build: .
  user: corymb

services:
  api:
    <<: *corymb
    environment:
      CORYMB_DATABASE_URL: postgresql://corymb@postgres:5432/corymb
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
      CORYMB_API_KEYS: ${CORYMB_API_KEYS:?set CORYMB_API_KEYS in .env}
      CORYMB_READ_ONLY_KEYS: ${CORYMB_READ_ONLY_KEYS:-}
      CORYMB_CORS_ORIGINS: ${CORYMB_CORS_ORIGINS:-}
      CORYMB_REDIS_URL: redis://redis:6379/0
      CORYMB_DASK_ADDRESS: ${CORYMB_DASK_ADDRESS:-}
    ports: ["${PUBLISH:-127.0.0.1:8080}:8080"]
    networks: [backend, default]
    volumes: ["data:/data"]
    depends_on:
      redis: {condition: service_healthy}
      postgres: {condition: service_healthy}
    stop_grace_period: 40s
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8080/readyz", timeout=4)
      interval: 10s
      timeout: 5s
      start_period: 2m

  # It holds only what can be computed again, so it saves nothing.
  redis:
    <<: *hardened
    image: redis:7-alpine
    user: redis
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  postgres:
    <<: *hardened
    image: postgres:17-alpine
    user: postgres
    environment:
      POSTGRES_USER: corymb
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=corymb]
      interval: 5s

  dask-scheduler:
    <<: *corymb
    profiles: [dask]
    command: [dask, scheduler, --no-dashboard]
    healthcheck:
      test: [CMD, python, -c, 'import socket; socket.create_connection(("dask-scheduler", 8786), 4)']
      interval: 10s

  dask-worker:
    <<: *corymb
    profiles: [dask]
    command: [dask, worker, "tcp://dask-scheduler:8786", --nthreads=1, --memory-limit=2GiB, --dashboard-address=:8790]
    volumes: ["data:/data"]
    depends_on:
      dask-scheduler: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, 'import urllib.request; urllib.request.urlopen("http://127.0.0.1:8790/health", timeout=4)']
      interval: 30s

networks:
  backend:
    internal: true

volumes:
  data:
  database:
