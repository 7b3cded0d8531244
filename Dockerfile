FROM python:3.11-slim AS build
RUN python -m venv /opt/energyminder
COPY . /source
RUN /opt/energyminder/bin/pip install --no-cache-dir --constraint /source/requirements.txt /source

FROM python:3.11-slim
RUN useradd --system --uid 1000 --create-home energyminder \
    && install --directory --owner energyminder --mode 700 /data
COPY --from=build /opt/energyminder /opt/energyminder
ENV PATH=/opt/energyminder/bin:$PATH ENERGYMINDER_DATA=/data
USER energyminder
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["energyminder"]
CMD ["serve", "--host", "0.0.0.0"]
