# docker compose up                                              a server
# LATCH_DEMO=true docker compose up                              with the demo, open to guests
# LATCH_EXAMPLE=outpost docker compose up                        with the outpost, open to guests
# LATCH_DOMAIN=play.example.com docker compose --profile tls up  behind https and wss
# docker compose --profile cluster up --detach cluster           three nodes, PostgreSQL and HAProxy
#
# Settings may also go in a file named .env beside this one. An empty one counts as unset.
# It needs Docker Compose 2.24 or later.

name: latch

x-server: &server
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  stop_grace_period: 30s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits:
    nofile: 65536
  env_file:
    - path: .env
      required: false

x-node: &node
  <<: *server
  profiles: [cluster]
  depends_on:
    postgres:
      condition: service_healthy
  volumes:
    - secrets:/secrets:ro

x-node-environment: &node-environment
  LATCH_EXAMPLE: ${LATCH_EXAMPLE-outpost}
  LATCH_ADMIN_KEY: ${LATCH_ADMIN_KEY:-}
  LATCH_DATA: ""
  LATCH_DATABASE: postgres://latch@postgres/latch
  LATCH_DATABASE_PASSWORD_FILE: /secrets/database-password
  LATCH_TOKEN_SECRET: ""
  LATCH_TOKEN_SECRET_FILE: /secrets/token-secret
  LATCH_PUBLIC_URL: ${LATCH_PUBLIC_URL:-http://127.0.0.1:7431}
  LATCH_GAME_URL: ${LATCH_GAME_URL:-ws://127.0.0.1:7430}
  LATCH_TRUSTED_PROXIES: ${LATCH_NETWORK:-172.29.74}.10${LATCH_TRUSTED_PROXIES:+,${LATCH_TRUSTED_PROXIES}}

services:
  latch:
    <<: *server
    ports:
      - "${LATCH_GAME_PORT:-7420}:7420"
      - "127.0.0.1:7421:7421"
    volumes:
      - data:/data
    environment:
      LATCH_DEMO: ${LATCH_DEMO:-}
      LATCH_EXAMPLE: ${LATCH_EXAMPLE:-}
      LATCH_ADMIN_KEY: ${LATCH_ADMIN_KEY:-}
      LATCH_TOKEN_SECRET: ${LATCH_TOKEN_SECRET:-}
      LATCH_BACKUP_EVERY: ${LATCH_BACKUP_EVERY:-1d}
      LATCH_PUBLIC_URL: ${LATCH_PUBLIC_URL:-${LATCH_DOMAIN:+https://${LATCH_DOMAIN}}}
      # Caddy, and any that you name.
      LATCH_TRUSTED_PROXIES: ${LATCH_NETWORK:-172.29.74}.2${LATCH_TRUSTED_PROXIES:+,${LATCH_TRUSTED_PROXIES}}

  caddy:
    profiles: [tls]
    image: caddy:2
    restart: unless-stopped
    depends_on:
      latch:
        condition: service_healthy
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    environment:
      LATCH_DOMAIN: ${LATCH_DOMAIN:-localhost}
    networks:
      default:
        # Fixed, so that Latch believes X-Forwarded-For from Caddy and not from Docker's gateway.
        ipv4_address: ${LATCH_NETWORK:-172.29.74}.2

  # The cluster's ports are not the single server's, so that both can run.
  cluster:
    profiles: [cluster]
    image: haproxy:2.6
    restart: unless-stopped
    depends_on: [node1, node2, node3]
    ports: ["7430:7420", "127.0.0.1:7431:7421"]
    volumes:
      - ./cluster/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    ulimits:
      nofile: 131072
    environment:
      BALANCER_GAME: :7420
      BALANCER_ADMIN: :7421
      NODE1_GAME: ${LATCH_NETWORK:-172.29.74}.11:7420
      NODE1_ADMIN: ${LATCH_NETWORK:-172.29.74}.11:7421
      NODE2_GAME: ${LATCH_NETWORK:-172.29.74}.12:7420
      NODE2_ADMIN: ${LATCH_NETWORK:-172.29.74}.12:7421
      NODE3_GAME: ${LATCH_NETWORK:-172.29.74}.13:7420
      NODE3_ADMIN: ${LATCH_NETWORK:-172.29.74}.13:7421
    networks:
      default:
        ipv4_address: ${LATCH_NETWORK:-172.29.74}.10

  node1:
    <<: *node
    environment:
      <<: *node-environment
      LATCH_PEER: ${LATCH_NETWORK:-172.29.74}.11:7422
    networks:
      default:
        ipv4_address: ${LATCH_NETWORK:-172.29.74}.11

  node2:
    <<: *node
    environment:
      <<: *node-environment
      LATCH_PEER: ${LATCH_NETWORK:-172.29.74}.12:7422
    networks:
      default:
        ipv4_address: ${LATCH_NETWORK:-172.29.74}.12

  node3:
    <<: *node
    environment:
      <<: *node-environment
      LATCH_PEER: ${LATCH_NETWORK:-172.29.74}.13:7422
    networks:
      default:
        ipv4_address: ${LATCH_NETWORK:-172.29.74}.13

  postgres:
    profiles: [cluster]
    image: postgres:15
    restart: unless-stopped
    depends_on:
      secrets:
        condition: service_completed_successfully
    volumes:
      - postgres:/var/lib/postgresql/data
      - secrets:/secrets:ro
    environment:
      POSTGRES_USER: latch
      POSTGRES_PASSWORD_FILE: /secrets/database-password
    healthcheck:
      # Over TCP, since the server that first fills the folder listens only on a socket file.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=latch]
      interval: 2s
      start_period: 1m

  # Makes the cluster's secrets the first time, so that there is no default one.
  secrets:
    profiles: [cluster]
    image: postgres:15
    working_dir: /secrets
    volumes:
      - secrets:/secrets
    environment:
      LATCH_TOKEN_SECRET: ${LATCH_TOKEN_SECRET:-}
    entrypoint:
      - sh
      - -ec
      - |
        [ -z "$$LATCH_TOKEN_SECRET" ] || printf %s "$$LATCH_TOKEN_SECRET" > token-secret
        for name in token-secret database-password; do
          [ -s $$name ] || od -An -N32 -tx1 /dev/urandom | tr -d ' \n' > $$name
        done

networks:
  default:
    ipam:
      config:
        - subnet: ${LATCH_NETWORK:-172.29.74}.0/24
          gateway: ${LATCH_NETWORK:-172.29.74}.1
          ip_range: ${LATCH_NETWORK:-172.29.74}.128/25

volumes:
  data:
  certificates:
  postgres:
  secrets:
