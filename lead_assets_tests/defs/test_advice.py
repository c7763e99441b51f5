import polars as pl

from lead_assets.demo import LAST_MONTH, ORG_YAML
from lead_assets_tests.running import cli


def test_the_exports_respect_capacity_consent_and_control_groups(acme):
    (acme.drops / "org.yaml").write_text(ORG_YAML.replace("next_action", "score"))
    cli("run", "--org", "acme", "--rescore")
    folder = acme.exports / str(LAST_MONTH)
    leads, accounts = (pl.read_csv(folder / name) for name in ("leads.csv", "accounts.csv"))

    rows = leads.join(pl.read_csv(acme.drops / "leads.csv"), on="lead_id")
    assert rows.filter(tier="call")["email"].n_unique() == 100
    assert rows.filter(tier="call", do_not_call=True).is_empty()
    for channel, opt_out in (("Email", "email_opt_out"), ("SMS", "sms_opt_out")):
        assert channel in rows["best_channel"]
        assert channel not in rows.filter(opt_out)["best_channel"]
        assert channel.lower() not in rows.filter(opt_out)["tier"]

    for ranking in (leads, accounts):
        assert not ranking.filter(status="scored")["tier"].has_nulls()
        hidden = ranking.filter(status="control").select("probability", "tier", "best_channel")
        assert set(hidden.rows()) == {(None, None, None)}
    control_accounts = accounts.filter(status="control")
    assert "scored" not in leads.join(control_accounts, on="account_key", how="semi")["status"]
