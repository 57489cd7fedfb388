import pandas as pd

from startrack_core.analysis.details import product_details, with_details


def test_only_columns_that_tell_products_apart_are_details():
    table = pd.DataFrame(
        {
            "product": ["a", "a", "b", "c"],
            "brand": ["Acme", "", "Bolt", "Bolt"],
            "price": [10.0, 10.0, 20.0, None],
            "author": ["w", "x", "y", "z"],
            "site": "shop",
            "label": ["a", "a", "b", "c"],
        }
    )
    details = product_details(table)
    assert list(details) == ["brand", "price"]
    assert details.loc["a"].tolist() == ["Acme", 10]


def test_details_follow_the_ranking_and_never_replace_its_columns():
    details = product_details(pd.DataFrame({"product": ["a", "b"], "score": [7, 9]}))
    ranking = pd.DataFrame({"rank": [1, 2], "product": ["b", "a"], "score": [4.5, 4.0]})
    assert with_details(ranking, details)[["score", "score (yours)"]].to_numpy().tolist() == [[4.5, 9], [4, 7]]


def test_a_table_with_no_other_columns_has_no_details():
    assert product_details(pd.DataFrame({"product": ["a", "b"]})).columns.empty
