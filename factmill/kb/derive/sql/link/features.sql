-- What speaks for each entity that an open name may stand for.

create or replace table options as
with likeliest as (
    select *, count(*) over same_name as senses
    from aliases semi join open_names using (name)
    window same_name as (partition by name)
    qualify row_number() over (same_name order by uses desc, is_title desc, entity) <= 12
),
spelt as (
    select text, entity, count(distinct doc) as uses from links semi join open_names using (text) group by all
),
tagged as (select entity, sum(uses) as uses from entity_kinds group by entity)
select item, doc, start_char, end_char, open_names.name, kind, entity, likeliest.uses,
    is_title, is_distinctive, coalesce(spelt.uses, 0) + imported_uses as spelt_uses,
    text = unqualified(label) as is_spelt_alike,
    lower(qualifier_of(label)) as qualifier,
    (coalesce(entity_kinds.uses, 0) + 0.25) / (coalesce(tagged.uses, 0) + 0.5) as kind_share,
    -- The only bearer of a distinctive title needs no context, which is the costly part.
    senses = 1 and is_title and is_distinctive as is_plain
from open_names
join likeliest using (name)
join (select entity, label from known) as known using (entity)
left join entity_kinds using (entity, kind)
left join tagged using (entity)
left join spelt using (text, entity)
where open_names.kind not in ('date', 'number');

create or replace table sightings as
select entity, doc, bool_or(is_own_page) as is_own_page
from (
    select entity, doc, true as is_own_page from subjects
    union all
    select entity, doc, false from links
)
where entity in (select entity from options where not is_plain)
group by entity, doc;

create or replace table profiles as
select entity, name, max(weight) as weight
from (
    from profiles_of('sightings', 'surroundings')
    union all
    select entity, name_of(context), weight
    from imported_names join known using (entity_id)
    where context is not null and entity in (select entity from options where not is_plain)
)
group by entity, name;

create or replace table features as
with nearby as (
    select item, entity, surroundings.name
    from surroundings join options using (doc)
    where not is_plain and surroundings.name <> options.name
),
shared as (
    select item, entity, sum(weight)::double as context
    from nearby join profiles using (entity, name)
    group by all
),
-- "Mercury (planet)" is likelier in a text that has the word "planet", and more so next to it.
windows as (
    select doc, list({
        item: item, entity: entity, words: string_split(qualifier, ' '),
        start: greatest(start_char - 41, 0), "end": end_char + 25
    }) as windows
    from options
    where qualifier is not null
    group by doc
),
qualified as (
    select around.item, around.entity, qualifier_in_text,
        list_avg([contains(lower(near), word)::integer for word in around.words]) as qualifier_near
    from (
        select unnest(windows) as around, unnest(excerpts(text, windows)) as near,
            unnest([list_avg([contains(lower_text, word)::integer for word in w.words]) for w in windows])
                as qualifier_in_text
        from (select doc, text, lower(text) as lower_text from stored_texts join docs using (doc_id))
        join windows using (doc)
    )
)
select options.*, coalesce(context, 0) as context,
    qualifier_in_text, qualifier_near
from options
left join shared using (item, entity)
left join qualified using (item, entity);

drop table options;
drop table profiles;
