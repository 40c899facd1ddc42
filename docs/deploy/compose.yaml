# A hub, a worker and beat on PostgreSQL and Redis, for a reverse proxy on the host.
x-puzzlehub: &puzzlehub
  build:
    context: ../..
    dockerfile: docs/deploy/Dockerfile
  environment:
    PUZZLEHUB_URL: ${PUZZLEHUB_URL:?Set it to the public address}
    PUZZLEHUB_DATABASE_URL: postgresql://puzzlehub:${POSTGRES_PASSWORD}@postgres/puzzlehub
    PUZZLEHUB_REDIS_URL: redis://redis
    # The port is published on loopback only, so whatever reaches it is the proxy.
    FORWARDED_ALLOW_IPS: "*"
  volumes: [data:/data]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }
  restart: unless-stopped

services:
  hub:
    <<: *puzzlehub
    command: serve --host 0.0.0.0 --no-celery
    ports: ["127.0.0.1:8000:8000"]
  worker:
    <<: *puzzlehub
    command: celery worker
  beat:
    <<: *puzzlehub
    command: celery beat
  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: puzzlehub
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose one of letters and digits}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U puzzlehub
      interval: 2s
      retries: 30
    restart: unless-stopped
  redis:
    image: redis:7
    command: redis-server --save ""
    restart: unless-stopped

volumes:
  data:
  postgres:
