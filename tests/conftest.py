import httpx
import pytest
from hypothesis import HealthCheck, settings

from support.server import Server

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def client(server):
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as session:
        yield session


@pytest.fixture(scope="session")
def api(client):
    """Posts to an endpoint and returns its answer, which must not be a refusal."""

    def post(endpoint, body, **more):
        response = client.post(f"/api/{endpoint}", json=body | more)
        assert response.status_code == 200, response.text
        return response.json()

    return post
