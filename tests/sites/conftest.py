import pytest

from course import Course


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.fixture
def start():
    """start(Kind, ...) gives a server, which ends with the test."""
    servers = []

    def started(kind, *arguments, **settings):
        servers.append(kind(*arguments, **settings))
        return servers[-1]

    yield started
    for server in servers:
        server.close()
