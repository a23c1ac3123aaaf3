# A fleet on one machine. It needs KITH_API_KEY and POSTGRES_PASSWORD in .env: see docs/deployment.md.
name: kith

x-kith: &kith
  build:
    context: .
    dockerfile: infra/Dockerfile
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://kith:${POSTGRES_PASSWORD:?Set it in .env, in letters and digits}@postgres:5432/kith
    REDIS_URL: redis://redis:6379
    KITH_API_KEY: ${KITH_API_KEY:?Set it in .env to a long random string}
    # A .env that also serves a Kith outside containers must not move these.
    KITH_HOST: 0.0.0.0
    KITH_PORT: "4300"
    KITH_OPS_PORT: "4300"
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy
  healthcheck:
    test: [CMD, node, ready.mjs]
    interval: 10s
    timeout: 6s
    start_period: 60s
  restart: unless-stopped
  # Longer than KITH_SHUTDOWN_SECONDS.
  stop_grace_period: 30s
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  gateway:
    <<: *kith
    command: [gateway]
    ports: ["${GATEWAY_ADDRESS:-127.0.0.1:4300}:4300"]

  # Workers publish no port, so `--scale` can run any number of them.
  memory-worker:
    <<: *kith
    command: [worker, memory]
  response-worker:
    <<: *kith
    command: [worker, response]
  schedule-worker:
    <<: *kith
    command: [worker, schedule]
  delivery-worker:
    <<: *kith
    command: [worker, delivery]

  # The bots of kith.config.yaml, with `--profile bridge`. Replicas share them by leases: see docs/deployment.md.
  bridge:
    <<: *kith
    profiles: [bridge]
    command: [bridge]
    environment:
      KITH_URL: http://gateway:4300
      KITH_API_KEY: ${BRIDGE_API_KEY:-${KITH_API_KEY}}
      KITH_HOST: 0.0.0.0
      KITH_PORT: "4300"
      KITH_OPS_PORT: "4300"
    depends_on:
      gateway:
        condition: service_healthy
    volumes:
      # Docker would otherwise make a folder of this name if the file is missing.
      - type: bind
        source: ./kith.config.yaml
        target: /app/kith.config.yaml
        read_only: true
        bind: { create_host_path: false }

  postgres:
    image: postgres:17
    # Each Kith process holds up to KITH_DATABASE_POOL_SIZE connections.
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: kith
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env, in letters and digits}
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 256mb
    healthcheck:
      # Over TCP, since the server that sets up a new volume answers on its socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, kith]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

  redis:
    image: redis:7
    # Postgres holds every pending step, so Redis keeps nothing on disk. BullMQ needs noeviction.
    command: [redis-server, --maxmemory-policy, noeviction, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s
    restart: unless-stopped

  # A local model, with `--profile ollama`. Kith's services reach it at http://ollama:11434: see docs/deployment.md.
  ollama:
    image: ollama/ollama:0.24.0
    profiles: [ollama]
    environment:
      OLLAMA_HOST: 0.0.0.0:11434
      # Ollama cuts a longer prompt without a word. This holds KITH_PROMPT_TOKENS and the answer.
      OLLAMA_CONTEXT_LENGTH: ${OLLAMA_CONTEXT_LENGTH:-12288}
    volumes: ["ollama:/root/.ollama"]
    healthcheck:
      test: [CMD, ollama, list]
      interval: 10s
      start_period: 60s
    restart: unless-stopped

volumes:
  postgres:
  ollama:
