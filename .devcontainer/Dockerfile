# The image only has to offer apt and conda. The launcher then installs the compilers and nvcc, and builds the grader.
FROM condaforge/miniforge3

# Ubuntu's own user holds the number 1000, which the learner needs in order to own the files of a Linux host.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends git less sudo \
    && rm -rf /var/lib/apt/lists/* \
    && if id ubuntu; then userdel ubuntu; fi \
    && useradd --create-home --shell /bin/bash learner \
    && echo 'learner ALL=(root) NOPASSWD:ALL' >/etc/sudoers.d/learner
USER learner
