FROM python:3.11-slim

# LightGBM and torch need OpenMP.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*

# torch's usual build brings gigabytes of CUDA's packages. For a GPU, name one of its CUDA indexes.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.lock --no-deps --index-url "$TORCH_INDEX" torch \
    && pip install --no-cache-dir --constraint /source/requirements.lock "/source[serve,documents]" \
    && useradd --create-home --uid 10001 numhg \
    && install -d -o numhg /models

USER 10001
ENV HF_HOME=/models/huggingface NUMHG_CACHE=/models/numhg
VOLUME /models
EXPOSE 8000

# The first start downloads the models. Unlike urllib, http.client ignores HTTP_PROXY.
HEALTHCHECK --start-period=10m CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000, timeout=10); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]

# It refuses to start without NUMHG_TOKEN. It stops by itself before `docker stop` kills it at 10 s.
ENTRYPOINT ["numhg", "serve", "--host", "0.0.0.0", "--stop-timeout", "7"]
