from rpgkit import Chance, die, rule


def test_a_set_given_to_a_rule_is_sorted_so_that_a_seed_gives_the_same_roll_everywhere():
    @rule
    def pick(among: tuple[str, ...]) -> Chance[str]:
        """One of them."""
        return die(among)

    letters = "abcdefghijkl"
    for seed in range(8):
        assert pick(set(letters)).roll(seed=seed) == die(list(letters)).roll(seed=seed)
