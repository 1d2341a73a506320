# Every service, in one image: docker build --file deploy/Dockerfile --tag mag18:2.0.0 .

FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml requirements.lock README.md package.json package-lock.json .npmrc tsconfig.base.json buf.yaml ./
COPY tools/web_build.py tools/
COPY docs/rules.md docs/
COPY protos protos
COPY libs libs
COPY services services
RUN python -m venv /opt/mag18 && /opt/mag18/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.11-slim
COPY --from=build /opt/mag18 /opt/mag18
RUN install -d -o 10018 -g 10018 /data
ENV PATH=/opt/mag18/bin:$PATH MAG18_DATA_DIR=/data MAG18_HOST=0.0.0.0 MAG18_METRICS_PORT=9018
USER 10018:10018
EXPOSE 5018 8018 9018
ENTRYPOINT ["mag18"]
CMD ["--help"]
