import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lead_assets.crm.tables import ACCOUNTS
from lead_assets.errors import InputError
from lead_assets.identity.names import canonical_names, published, resolve_names
from lead_assets.identity.names.candidates import candidate_pairs
from lead_assets.identity.names.grouping import average_link
from lead_assets.identity.names.resolution import distinct_names
from lead_assets.identity.names.scorer import load_scorer
from lead_assets.identity.names.words import index_words
from lead_assets.identity.review import name_clusters
from lead_assets.identity.tables import COMPANY_NAMES
from lead_assets.settings.identity import IdentitySettings
from lead_assets_tests.identity.orgs import people_table

METHODS = ["default", "published"]

SAME = [
    ["Société Générale", "SOCIETE GENERALE SA", "societe-generale s.a."],
    ["Müller GmbH & Co. KG", "Mueller", "Muller GmbH"],
    ["ООО «Газпром»", "Gazprom"],
    ["Philips N. V.", "N.V. Philips", "Philips NV, Eindhoven"],
    ["Béton Provincial Ltée", "Beton Provincial"],
    ["トヨタ自動車株式会社", "トヨタ自動車"],
    ["Johnson & Johnson", "Johnson and Johnson, Inc."],
    ["Zentrix Logistics", "Zentirx Logistics"],
    ["Initech Software", "Initech Sofware Ltd"],
    ["Tyrell Constr.", "Tyrell Construction"],
    ["Vandelay Intl Mfg", "Vandelay International Manufacturing"],
    ["East Point Engineering", "Eastpoint Engineering"],
    ["Northwind Traders", "Traders Northwind"],
    ["Royal Bank of Canada (RBC)", "RBC", "Royal Bank of Canada"],
    ["Cornell University", "Dept. of Physics, Cornell Univ., Ithaca"],
]

DIFFERENT = [
    ["Douglas Orchards", "Douglas Landscape"],
    ["CHU de Limoges", "CHU Liège"],
    ["COOP", "AMBA", "Company Ltd"],
    ["General Motors", "General Mills", "General Electric"],
    ["Harbour Fund II LP", "Harbour Fund III LP"],
    ["ABC Consulting", "ABD Consulting"],
    ["Smith, Jones & Brown LLP", "Smith, Miller & Co"],
    ["Ministry of Health, Kenya", "Ministry of Health, Ghana"],
    ["中国银行", "中国人民银行"],
    ["IBM", "Island Boat Makers"],
    ["ACS", "Apex Cloud Storage (ACS)", "Arctic Cold Shipping (ACS)"],
]


def resolved(names, **chosen):
    return resolve_names(pl.Series(names, dtype=pl.String), IdentitySettings(**chosen))


def companies(found):
    groups = found.drop_nulls("company_id").group_by("company_id").agg("name")["name"]
    return sorted(sorted(group) for group in groups)


@pytest.mark.parametrize("names", SAME, ids=lambda names: names[0])
def test_spellings_of_one_company_are_joined(names):
    assert companies(resolved(names)) == [sorted(names)]


@pytest.mark.parametrize("names", DIFFERENT, ids=lambda names: names[0])
def test_look_alikes_stay_apart(names):
    assert companies(resolved(names)) == sorted([name] for name in names)


def test_a_short_name_does_not_bridge_two_longer_ones():
    found = companies(resolved(["Douglas", "Douglas Orchards", "Douglas Landscape"]))
    assert not any({"Douglas Orchards", "Douglas Landscape"} <= set(group) for group in found)


def test_a_chain_of_good_matches_does_not_join_its_ends():
    chain = pl.DataFrame({"left": [0, 1, 2, 0, 1, 0], "right": [1, 2, 3, 2, 3, 3]})
    pairs = chain.with_columns(score=pl.Series([0.9, 0.8, 0.9, 0, 0, 0], dtype=float))
    assert average_link(pairs, np.ones(4), 0.25).tolist() == [0, 0, 2, 2]


@pytest.mark.parametrize("method", METHODS)
def test_junk_names_no_company(method):
    junk = ["", " ", "-", "n/a", "N.A.", "self", "Self-Employed", "student", "test", "gmail.com"]
    assert companies(resolved([*junk, None, "Acme"], name_matching=method)) == [["Acme"]]


@pytest.mark.parametrize("names", [[], [None], ["n/a"]])
def test_a_list_without_companies_keeps_the_schema(names):
    found = resolved(names)
    assert found.schema == COMPANY_NAMES.empty().schema
    assert companies(found) == []


def test_the_canonical_name_is_the_usual_wording_in_its_best_spelling():
    typed = ["ZENTRIX LOGISTICS"] * 2 + [
        "zentrix logistics",
        "Zentrix Logistics",
        "Zentirx Logistics",
    ]
    assert set(resolved(typed)["canonical_name"]) == {"Zentrix Logistics"}


@settings(max_examples=20)
@given(
    st.lists(
        st.sampled_from([n for names in SAME + DIFFERENT for n in names]) | st.text(), max_size=40
    )
)
def test_any_names_resolve_alike_in_any_order_to_a_typed_spelling(names):
    found = resolved(names)
    assert found.equals(resolved(names[::-1]))
    company_of = dict(found[["name", "company_id"]].rows())
    for company, canonical in found[["company_id", "canonical_name"]].drop_nulls().rows():
        assert company_of[canonical] == company


def test_names_that_all_share_their_words_meet_a_bounded_number_of_others():
    names, _ = distinct_names(pl.Series([f"Acme Steel {number}" for number in range(3000)]))
    assert candidate_pairs(index_words(names)).height < 25 * names.height


def test_more_in_common_never_lowers_the_shipped_scorers_chance():
    scorer = load_scorer()
    assert min(scorer.output_weights) >= 0
    for measure, weights in scorer.weights.items():
        assert min(weights) >= 0 if measure.startswith("for_") else max(weights) <= 0


def test_alike_names_with_domains_of_their_own_are_different_companies():
    def at(*domains):
        names = ["Baker Farms", "Barker Farms"]
        rows = [{"company": n, "email": f"jo@{d}"} for n, d in zip(names, domains, strict=True)]
        return companies(canonical_names(people_table(rows), ACCOUNTS.empty(), IdentitySettings()))

    assert len(at("bakerfarms.com", "barker-farms.com")) == 2
    assert len(at("bakerfarms.com", "bakerfarms.de")) == 1


def test_the_review_lists_a_cluster_with_its_doubtful_spelling():
    clusters = name_clusters(resolved(["Initech Software"] * 2 + ["Initech Sofware", "Acme"]))
    assert clusters.drop("confidence").rows() == [("Initech Software", "Initech Sofware", 2, 3)]
    assert 0 < clusters["confidence"].item() < 1


def test_the_published_method_joins_words_that_cluster_together():
    others = ["Douglas Orchards", "Quickbyte Pump", "Wolfram Jet", "Mighty Fox"]
    alike = ["Zentrix Logistic", "Zentrix Logistics"]
    found = companies(resolved([*others, *alike], name_matching="published"))
    assert found == sorted([alike, *([name] for name in others)])


def test_the_published_method_takes_the_largest_clique_first():
    graph = published.nx.Graph([(0, 1), (1, 2), (2, 3), (2, 4), (3, 4)])
    assert published._take_cliques(graph, 6).tolist() == [0, 0, 2, 2, 2, 5]


def test_the_published_method_refuses_more_words_than_it_can_cluster(monkeypatch):
    monkeypatch.setattr(published, "_MAX_WORDS", 2)
    with pytest.raises(InputError, match="name_matching"):
        resolved(["Douglas Orchards", "Acme"], name_matching="published")
