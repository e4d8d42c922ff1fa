FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY pipelines pipelines
COPY service service
RUN uv venv /opt/corymb && uv pip install --python /opt/corymb --compile-bytecode --no-cache \
    --constraints constraints.txt ".[dask,encoder,parquet,postgres]"

FROM python:3.12-slim
RUN useradd --uid 10001 --home-dir /data --create-home corymb
COPY --from=build /opt/corymb /opt/corymb
COPY config/production.toml /etc/corymb.toml
ENV PATH=/opt/corymb/bin:$PATH CORYMB_CONFIG=/etc/corymb.toml
USER corymb
WORKDIR /data
VOLUME /data
EXPOSE 8080
CMD ["corymb", "serve"]
