from lead_assets.defs.event_log import quick_event_log


def keeps_its_engine(instance):
    storage = instance.event_log_storage
    with storage.index_connection() as first:
        pass
    with storage.index_connection() as second:
        return first.engine is second.engine


def test_the_log_stays_open_until_the_outermost_block_ends_and_keeps_what_was_written(instance):
    with quick_event_log(instance):
        with quick_event_log(instance):
            instance.add_dynamic_partitions("orgs", ["acme"])
        assert keeps_its_engine(instance)
    assert not keeps_its_engine(instance)
    assert instance.get_dynamic_partitions("orgs") == ["acme"]
