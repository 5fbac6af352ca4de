import properties


def test_changing_what_is_hidden_changes_no_byte_and_no_recall_score():
    properties.hidden_things_change_nothing.run()


def test_everything_readable_is_present_and_nothing_else():
    properties.exactly_what_is_readable_is_present.run()


def test_seats_built_together_equal_seats_built_alone():
    properties.seats_together_equal_seats_alone.run()


def test_a_build_writes_the_same_site_and_index_whoever_else_it_builds():
    properties.a_whole_build_equals_a_build_of_one_seat.run()


def test_the_access_decision_agrees_with_the_naive_model():
    properties.access_agrees_with_the_model.run()
