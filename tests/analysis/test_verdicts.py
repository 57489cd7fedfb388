import numpy as np

from startrack_core.analysis.own import own_groups
from startrack_core.analysis.rankings import rank_products
from startrack_core.analysis.verdicts import basis_note, lead_verdict, leaders_and_own, own_verdict
from tests.analysis.simulated import rated


def test_the_lead_is_real_too_close_or_alone():
    assert "The lead is real: b" in lead_verdict(rank_products(rated(a=[5, 4] * 40, b=[3, 2] * 40)))
    assert "too close to call: b could be first" in lead_verdict(rank_products(rated(a=[5, 4, 4], b=[4, 4, 4])))
    assert "no other product" in lead_verdict(rank_products(rated(a=[5])))


def test_a_lead_from_few_reviews_comes_with_the_safest_bet():
    verdict = lead_verdict(rank_products(rated(new=[5] * 12, proven=[5, 4] * 200, poor=[2, 3] * 50)))
    assert verdict.startswith("new leads")
    assert "The safest bet is proven: at least 4.4" in verdict


def test_own_products_are_placed_and_charted():
    table = rated(a=[5] * 40, b=[4] * 40, c=[3] * 40, d=[2] * 40)
    table["brand"] = np.where(table["product"] >= "c", "Ours", "Theirs")
    own, ranking = own_groups(table, {"column": "brand", "values": ["Ours"]}), rank_products(table)
    assert own == {"c", "d"}
    assert own_verdict(ranking, own).startswith("The best of your 2 products, c, is number 3 of 4")
    assert leaders_and_own(ranking, own, leaders=1, most_own=1)["product"].tolist() == ["a", "c"]
    assert own_groups(table, {"column": "gone", "values": ["Ours"]}) == set()


def test_the_basis_accounts_for_every_review():
    ranking = rank_products(rated(a=[5, np.nan, np.nan]).assign(expected_stars=[4, 4, np.nan]))
    assert basis_note(ranking) == (
        "From 3 reviews: 1 with the customer's stars, 1 with predicted stars, 1 without stars, left out."
    )
