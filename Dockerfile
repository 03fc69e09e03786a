FROM python:3.11-slim-bookworm

# Chromium checks motion and judges apps; bubblewrap and the system Python run full-stack artifacts.
RUN apt-get update \
    && apt-get install -y --no-install-recommends bubblewrap chromium-headless-shell fonts-liberation python3 \
    && rm -rf /var/lib/apt/lists/*

COPY . /src
RUN pip install --no-cache-dir --constraint /src/requirements.lock "/src[production]" \
    && useradd --create-home pelicat \
    && install -d -m 700 -o pelicat /data

USER pelicat
# The volume is the working folder, so that a backup has somewhere to go, and it keeps the built-in judge's weights.
WORKDIR /data
VOLUME /data
ENV PELICAT_ENV=production PELICAT_DATA=/data HF_HOME=/data/huggingface PYTHONUNBUFFERED=1
EXPOSE 8000
ENTRYPOINT ["pelicat"]
CMD ["serve", "--host", "0.0.0.0"]
