FROM ubuntu:22.04
COPY . /opt/pmpp
RUN bash /opt/pmpp/install.sh && chmod +x /opt/pmpp/entrypoint.sh
ENTRYPOINT ["/opt/pmpp/entrypoint.sh"]
