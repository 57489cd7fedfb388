import numpy as np
import pandas as pd
from scipy.special import ndtri

from startrack_core.analysis.shape import shape_correction
from startrack_core.analysis.sums import product_sums
from tests.analysis.simulated import FIVE

CUTS = ndtri([0.07, 0.15, 0.26, 0.56])


def shifted_by_quality(products, reviews):
    """Sums of reviews that a faultless model has rated, and each product's mean over many more."""
    random = np.random.default_rng(0)
    stars = 1 + np.searchsorted(CUTS, random.normal(random.normal(0, 0.4, (products, 1)), 1, (products, 2000)))
    drawn = stars[:, :reviews].ravel()
    table = pd.DataFrame({f"probability_{level}": drawn == level for level in range(1, 6)})
    table = table.assign(product=np.repeat(np.arange(products), reviews), rating=np.nan, expected_stars=drawn)
    return table, stars.mean(axis=1)


def test_it_brings_means_of_few_reviews_nearer_the_truth_without_moving_their_average():
    table, truth = shifted_by_quality(1000, 10)
    sums = product_sums(table, FIVE)
    plain, correction = sums["predicted_sum"] / sums["predicted"], shape_correction(sums, FIVE)
    assert np.corrcoef(plain + correction, truth)[0, 1] > np.corrcoef(plain, truth)[0, 1] + 0.003
    assert abs(correction.mean()) < 1e-9


def test_customers_stars_and_predictions_without_probabilities_are_left_alone():
    table, _ = shifted_by_quality(20, 10)
    for variant in (table.assign(rating=table["expected_stars"]), table[["product", "rating", "expected_stars"]]):
        assert not shape_correction(product_sums(variant, FIVE), FIVE).any()
