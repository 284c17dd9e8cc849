"""The names of the columns of the array `features`.

The lists follow the order in which `agents/src/games/GAME/features` writes the numbers. That order never changes, since
trained models depend on it. In a name, "own" cards are the seat's and "their" cards are all the other seats'. A card
"ducked" or "fought" takes the trick although the later seats avoid it or want it. A level is a food's z-score.
"""

from functools import cache

STANDINGS = "gap_to_lowest gap_to_highest seats_ahead later_stake game_has_end_at hand_stake"

TRICK = f"""{STANDINGS}
    this_trick_points later_trick_points second_last_extra last_extra own_points their_points own_points_to_win
    their_points_to_win largest_card_points stake_left fair_share_left expected_points
    cards_held one_card_share one_seat_share voids sure_winners exits cards_forced_over longest_suit shortest_suit
    tricks_if_led points_if_led tricks_if_avoided tricks_if_wanted tricks_out_of_reach later_points own_points_captured
    need_not_follow twin_rule has_trumps must_trump must_overtrump own_trumps their_trumps they_have_trumps trump_tricks
    own_forced_discards they_have_forced_discards unbroken never_broken safe_first_trick
    can_shoot is_shooting rival_is_shooting moon_progress moon_swing moon_lead moon_shooter_points moon_losers"""
SLOUGH = """slough_size slough_share slough_goes_left slough_goes_right leads_first place_of_leader has_opening_lead
    suits_to_void"""
FOLLOW = """pot trick_worth trick_counts_for_moon seats_behind plays_last voids_behind void_in_suit_led trumps_led
    trick_is_trumped winning_card_ducked winning_card_fought place_of_winner winner_is_right standing_of_winner
    shooter_is_winning shooter_is_behind"""
CARD = """suit_theirs_below_lowest suit_theirs_below_second suit_theirs_below_third suit_theirs_above_highest
    suit_theirs suit_their_share suit_own_share suit_own suit_left_void suit_right_void suit_voids suit_discard_points
    suit_their_shortest suit_their_longest suit_lowest_takes suit_second_takes suit_later_points suit_tricks_if_wanted
    suit_is_trumps suit_ruffed suit_is_barred
    equal_cards theirs_above theirs_below theirs_above_capped theirs_below_capped none_above none_below share_below
    their_twins own_above own_below is_own_highest is_own_lowest gap_down gap_up their_points_above their_points_below
    own_points_above own_points_below card_points card_points_sign ducked fought points_if_ducked points_if_fought
    left_must_overtake right_must_overtake risk_if_kept promise_if_kept points_if_kept safest_other_lead
    cheapest_other_lead cost_of_next_lead worst_other_lead other_exits breaks_suit discard_order"""
SLOUGH_CARD = "suit_fits_slough suit_fills_slough gain_from_void is_in_top_of_suit suit_left_after is_opening_lead"
FOLLOW_CARD = "beats_winning points_if_beats follows_suit is_twin_of_winning takes_if_led points_if_this_led"

SIDE = "own_beyond has_own_beyond theirs_in_between theirs_beyond_own own_next their_next passed_next passed_beyond"
SOLITAIRE = f"""{STANDINGS}
    cards_held one_card_share fewest_cards_gap most_cards_gap left_cards_gap right_cards_gap seats_racing one_seat_share
    next_place_points cards_to_slough place_of_first legal_cards known_lacks cards_awaited longest_wait cards_blocked
    haste next_place_step second_place_step last_place_gap mean_place_gap mean_place_points slough_goes_left
    slough_goes_right two_decks start_from_middle
    starts_row own_twins steps_from_start theirs_on_way way_is_clear own_on_way passed_on_way theirs_awaited_alone
    their_twins suit_own seats_lacking_side left_lacks_side
    {" ".join(f"{side}_{name}" for side in ["outward", "other_side"] for name in [*SIDE.split(), "passed_between"])}
    left_stuck seats_stuck leaders_stuck left_holds_next next_helps_near_out next_helps_stuck next_helps_leaders
    beyond_held_near_out seats_held_up near_out_held_up leaders_held_up steps_to_end"""
DECLARE = f"""{STANDINGS}
    picks_hand names_trumps one_seat_share cards_held choices later_deals own_later_turns own_share_later usual_result
    least_cost is_cheapest cost_over_least result_over_best result result_for_this_hand hand_mean hand_spread
    result_if_kept is_own_hand copies_left choice_stake is_solitaire hand_total hand_trick_points hand_last_trick_points
    hand_moon_lead hand_must_trump hand_slough mean_steps_from_start most_steps_from_start own_trumps own_top_trumps
    own_low_trumps own_trump_points"""

ROUND = """own_score highest_rival_score highest_waiting_score mean_rival_score left_score right_score rivals_waiting
    plays_last place_of_starter starts right_starts one_rival_share noise objectives_to_come"""
PROSPECT = """takes_objective ranks_first ranks_second aim_least aim_second level doubt beats_their_highest
    beats_their_middle beats_their_lowest beats_played beats_leader leader_below_highest lead_over_highest"""
KEPT = """chance_offered_1 chance_offered_2 chance_offered_3 gain_offered_1 gain_offered_2 gain_offered_3 chance_to_come
    gain_to_come"""
LATER = f"{KEPT} most_extreme_level mean_extreme_level"
EXACT_LATER = " ".join(f"exact_{name}" for name in KEPT.split())
EXACT = f"exact_chance exact_chance_compared exact_rival_ends_game exact_helps_leader {EXACT_LATER}"

ROW = "allow_equal ends_only noise row_length pile_size hand_size"
GAP = "values_that_fit is_end values_passed"

HEADS = {
    "tricks": {
        "slough": f"{TRICK} {SLOUGH} {CARD} {SLOUGH_CARD}",
        "lead": f"{TRICK} {CARD}",
        "follow": f"{TRICK} {FOLLOW} {CARD} {FOLLOW_CARD}",
        "shed": SOLITAIRE,
        "lay": SOLITAIRE,
        "declare": DECLARE,
    },
    "master": {
        "objective": f"{ROUND} {PROSPECT} {LATER} second_food_takes third_food_takes {EXACT}",
        "claim": f"{ROUND} {PROSPECT} silent claimed_level has_higher has_lower own_beats_claimed others_beat_claimed",
        "play": f"{ROUND} {PROSPECT} {LATER} is_advised has_advice {EXACT}",
        "draw": f"{ROUND} {LATER} top_is_seen {EXACT_LATER}",
    },
    "solo": {
        "nutrient": """allow_equal ends_only noise log_noise deck_closeness log_deck_closeness deck_ties hand_closeness
            hand_wide_closeness closeness_to_start crowd_at_start crowd_at_hand start_extremity muddle is_clearest""",
        "food": f"""{ROW} best_chance log_risk chance_below_safest is_safest closeness_to_hand closeness_to_safe_foods
            closest_in_hand crowd near_crowd closest_in_row extremity {GAP}""",
        "gap": f"{ROW} chance chance_below_likeliest is_likeliest {GAP}",
    },
}


def _columns(game: str) -> dict[str, tuple[str, ...]]:
    """A row starts with a flag for each kind of decision. In `tricks` it ends with a flag that marks a copy."""
    own = {head: names.split() for head, names in HEADS[game].items()}
    width = max(map(len, own.values()))
    flags = [f"decision_{head}" for head in own]
    last = ["is_copy"] * (game == "tricks")
    return {head: (*flags, *names, *[""] * (width - len(names)), *last) for head, names in own.items()}


BY_DECISION = {game: _columns(game) for game in HEADS}


@cache
def column_names(game: str) -> tuple[str, ...]:
    """A name for each column, which lists the column's features if they differ between the kinds of decision."""
    columns = []
    for names in zip(*BY_DECISION[game].values(), strict=True):
        heads = {name: [h for h, own in zip(HEADS[game], names, strict=True) if own == name] for name in names if name}
        listed = " | ".join(f"{', '.join(own)}: {name}" for name, own in heads.items())
        columns.append(names[0] if len(set(names)) == 1 else listed)
    return tuple(columns)
