# The marker, for macOS and Windows. docs/containers.md says how to use it.
FROM python:3.13-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends libseccomp2 \
    && rm -r /var/lib/apt/lists/*

COPY . /tmp/source
RUN pip install --no-cache-dir "/tmp/source[classroom]" && rm -r /tmp/source

# The marker runs as root, so that it can put the students' code in a jail, as another user.
WORKDIR /course
ENTRYPOINT ["coursework"]
