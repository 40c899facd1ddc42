# A hub, a worker and beat on PostgreSQL and Redis, for a reverse proxy on the host.
name: puzzlehub

x-puzzlehub: &puzzlehub
  build:
    context: ../..
    dockerfile: docs/deploy/Dockerfile
  environment:
    PUZZLEHUB_URL: ${PUZZLEHUB_URL:?Set it to the public address}
    PUZZLEHUB_DATABASE_URL: postgresql://puzzlehub:${POSTGRES_PASSWORD:?}@postgres/puzzlehub
    PUZZLEHUB_REDIS_URL: redis://redis
    PUZZLEHUB_TIME_ZONE: ${PUZZLEHUB_TIME_ZONE:-}
    PUZZLEHUB_RATE_LIMIT: ${PUZZLEHUB_RATE_LIMIT:-}
    PUZZLEHUB_LOG_FORMAT: ${PUZZLEHUB_LOG_FORMAT:-}
    PUZZLEHUB_WEBHOOK_ORIGINS: ${PUZZLEHUB_WEBHOOK_ORIGINS:-}
    # The proxy comes through Docker's gateway. With "*", a visitor could name their own address.
    FORWARDED_ALLOW_IPS: 127.0.0.1,10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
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
