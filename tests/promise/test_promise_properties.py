import properties


def test_changing_what_is_hidden_changes_no_byte_and_no_recall_score():
    properties.hidden_things_change_nothing.run()


def test_everything_readable_is_present_and_nothing_else():
    properties.exactly_what_is_readable_is_present.run()


def test_malformed_markdown_leaks_nothing():
    properties.malformed_markdown_leaks_nothing.run()


def test_no_malformed_markdown_uncovers_a_private_callout():
    properties.no_tangle_uncovers_a_private_callout.run()


def test_a_name_that_the_page_redacts_is_in_no_other_file_and_not_in_grep():
    properties.a_name_that_the_page_redacts_is_nowhere.run()


def test_a_build_writes_the_same_site_and_index_whoever_else_it_builds():
    properties.a_whole_build_equals_a_build_of_one_seat.run()


def test_a_query_gives_the_rows_order_and_sum_of_the_naive_model():
    properties.a_query_agrees_with_the_model.run()


def test_the_access_decision_agrees_with_the_naive_model():
    properties.access_agrees_with_the_model.run()


def test_retiring_a_seat_changes_nothing_for_the_others():
    properties.retiring_a_seat_changes_nothing_for_the_others.run()
