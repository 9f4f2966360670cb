FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.lock "/source[serve,documents]" \
    && useradd --create-home --uid 10001 numhg \
    && install -d -o numhg /models

USER 10001
ENV HF_HOME=/models/huggingface NUMHG_CACHE=/models/numhg
VOLUME /models
EXPOSE 8000

# The first start downloads the models.
HEALTHCHECK --start-period=10m CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz', timeout=10)"]

# It refuses to start without NUMHG_TOKEN.
ENTRYPOINT ["numhg", "serve", "--host", "0.0.0.0"]
