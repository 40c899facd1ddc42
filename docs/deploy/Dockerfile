# From the repository's root: docker build -f docs/deploy/Dockerfile -t puzzlehub .
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/puzzlehub \
 && /opt/puzzlehub/bin/pip install --no-cache-dir -r /source/requirements.txt /source

FROM python:3.11-slim
COPY --from=build /opt/puzzlehub /opt/puzzlehub
RUN useradd --system puzzlehub && install -d -o puzzlehub /data
USER puzzlehub
ENV PATH=/opt/puzzlehub/bin:$PATH PUZZLEHUB_DATA=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["puzzlehub"]
CMD ["serve", "--host", "0.0.0.0"]
