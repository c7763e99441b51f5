from lead_assets_tests.running import cli, drop, exported


def test_the_demo_scores_two_orgs_and_says_they_are_simulated(home):
    said = cli("demo", "--leads", 300)
    assert "simulated" in said and str(home.org("demo").exports) in said
    cold = exported(home.org("demo-cold-start")).filter(status="scored")
    assert cold["probability"].count() == 0
    assert cold["score"].count() == cold.height > 0


def test_the_demo_never_overwrites_a_real_org(home):
    mine = drop(home, "demo", "leads.csv", "mine")
    assert "did not write" in cli("demo", succeeds=False)
    assert mine.read_text() == "mine"
