-- Choose among a name's entities, or none of them. The score is a log-odds against "something not
-- known yet". Its weights follow a logistic fit on the tenths 5 to 9 of benchmarks/linking.py.

create or replace table choices as
with odds as (
    select item, entity,
        exact(exp(least(20,
            0.45 * ln(1 + uses) + 0.75 * ln(1 + spelt_uses)
            + 1.8 * is_spelt_alike::integer - is_title::integer
            + 0.8 * ln(2 * kind_share)
            + if(is_plain, 2.3, 0.85 * ln(1 + least(context, 8)))
            + coalesce(0.7 * qualifier_in_text + 1.1 * qualifier_near - 1.6, 0)
        ))) as odds,
        -- The fit saw only names that someone chose to link, and most John Smiths are not those.
        is_distinctive or context >= 2 or qualifier_in_text = 1 or uses >= if(kind = 'person', 10, 3)
            as is_supported
    from features
),
best as (
    -- A share of over a half cannot be tied.
    select item, entity from odds
    qualify odds >= 0.65 * (1 + sum(odds) over (partition by item)) and is_supported
)
select doc, name, type, entity from open_names join best using (item);

alter table clusters add column is_by_alias boolean default false;
update clusters set entity = choices.entity, is_by_alias = true
from choices
where clusters.entity is null
    and clusters.doc = choices.doc and clusters.name = choices.name and clusters.type = choices.type;

drop table features;
