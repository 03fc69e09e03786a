import pytest

from submissions.addresses import address_hash, network_of, salt


@pytest.mark.parametrize(
    ("proxies", "peer", "forwarded", "network"),
    [
        (0, "192.0.2.1", "198.51.100.1", "192.0.2.1"),
        (0, "::ffff:192.0.2.1", "", "192.0.2.1"),
        (0, "2001:db8:1:2:3:4:5:6", "", "2001:db8:1:2::/64"),
        (1, "127.0.0.1", "198.51.100.1, 192.0.2.1", "192.0.2.1"),
        (2, "127.0.0.1", "forged, 192.0.2.1:4000, 198.51.100.1", "192.0.2.1"),
        (1, "127.0.0.1", "[2001:db8::1]:4000", "2001:db8::/64"),
        (2, "192.0.2.1", "198.51.100.1", "192.0.2.1"),
        (1, "127.0.0.1", "192.0.2.1, nonsense", "127.0.0.1"),
        (0, "", "192.0.2.1", "unknown"),
    ],
)
def test_whose_address_counts(rf, settings, proxies, peer, forwarded, network):
    settings.TRUSTED_PROXIES = proxies
    assert network_of(rf.get("/", REMOTE_ADDR=peer, headers={"X-Forwarded-For": forwarded})) == network


def test_the_hash_outlives_the_secret_key(rf, settings, db):
    before = address_hash(rf.get("/"))
    settings.SECRET_KEY = "another"
    salt.cache_clear()
    assert address_hash(rf.get("/")) == before
