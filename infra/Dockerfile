# From the repository's root: docker build -f infra/Dockerfile -t kith .
# No install script runs: the native packages ship prebuilt, for glibc.

FROM node:24-slim AS dependencies
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --workspaces=false --ignore-scripts --no-audit --no-fund

FROM node:24-slim AS build
WORKDIR /app
COPY . .
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
RUN npm run build
RUN mkdir empty

FROM node:24-slim
WORKDIR /app
COPY --from=dependencies /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json LICENSE infra/ready.mjs ./
# A new volume takes the owner of the folder that it covers.
COPY --from=build --chown=1000:1000 /app/empty /data
ENV NODE_ENV=production KITH_HOST=0.0.0.0 KITH_PORT=4300 KITH_OPS_PORT=4300 KITH_DATA_DIR=/data
# A number, since Kubernetes cannot verify runAsNonRoot from a name.
USER 1000:1000
EXPOSE 4300
HEALTHCHECK --interval=10s --timeout=6s --start-period=60s CMD ["node", "ready.mjs"]
ENTRYPOINT ["node", "dist/cli.js"]
CMD ["start"]
