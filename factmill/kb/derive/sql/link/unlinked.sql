-- What no page, link or alias identifies is merged across texts by name and type. A distinctive
-- name is one thing unless something speaks against it; any other needs something to speak for it.

create or replace table bearers as
with open as (
    select cluster, original, name, type from clusters join docs using (doc) where entity is null
),
years as (
    select open.original, name, type, arg_max(earliest // 10000, probability + earliest / 1e14) as year
    from hints
    semi join (from relation_rules where identifies) using (relation_id)
    join open on open.cluster = subject
    join value_spans on value_spans.cluster = object
    where is_confident and latest - earliest < 10000
    group by all
),
names as (
    select original, name, type, kind, bool_and(is_distinctive) as is_distinctive
    from open_names join docs using (doc) anti join choices using (doc, name, type)
    group by all
)
select *, dense_rank() over (order by name, type) as namesakes
from names left join years using (original, name, type);

-- Two bearers of a name are tied if their texts have another name, or the identifying year, in
-- common. The corpus's commonest names tie nothing.
create or replace table ties as
with doubtful as (
    from bearers
    where kind not in ('date', 'number') and namesakes in (
        select namesakes from bearers group by namesakes
        having count(*) > 1 and (not bool_and(is_distinctive) or min(year) < max(year))
    )
),
telling as (
    select name from surroundings join docs using (doc)
    group by name
    having count(distinct original) <= 20 + (select count(*) from docs) / 100
),
clues as (
    select namesakes, original, surroundings.name as clue
    from surroundings semi join telling using (name) join doubtful on doc = original
    where not contains(' ' || doubtful.name || ' ', ' ' || surroundings.name || ' ')
    union all
    select namesakes, original, '#' || year from doubtful where year is not null
),
stars as (select namesakes, original, min(original) over (partition by namesakes, clue) as other from clues)
select namesakes, original, other from stars where original <> other
union
select namesakes, other, original from stars where original <> other;

create or replace table bearer_groups as
with recursive circles(namesakes, original, circle) using key (namesakes, original) as (
    select distinct namesakes, original, original from ties
    union all
    select ties.namesakes, other, min(circles.circle)
    from circles
    join ties using (namesakes, original)
    join recurring.circles as so_far on so_far.namesakes = ties.namesakes and so_far.original = other
    where circles.circle < so_far.circle
    group by all
),
placed as (
    select *, coalesce(circle, original) as own_circle,
        if(is_distinctive, 0, own_circle) as block
    from bearers left join circles using (namesakes, original)
),
usual as (
    select namesakes, block, arg_max(year, (texts, -first_text)) as usual_year
    from (
        select namesakes, block, year, count(*) as texts, min(original) as first_text
        from placed where year is not null group by all
    )
    group by all
),
-- Another year means a namesake, unless a distinctive name's texts are tied: that is a conflict.
split as (
    select *, case
        when year is null or year = usual_year then null
        when is_distinctive and (namesakes, own_circle) in (
            select (namesakes, own_circle) from placed join usual using (namesakes, block)
            where year = usual_year) then null
        else year
    end as other_year
    from placed left join usual using (namesakes, block)
)
select original, name, type, is_distinctive,
    min(original) over (partition by namesakes, block, other_year) as first_text
from split;

create or replace table named_entities as
with spellings as (
    select name, type, first_text, is_distinctive, count(*) as uses, regexp_replace(
        if(kind in ('person', 'place'), regexp_replace(text, getvariable('possessive'), ''), text),
        getvariable('articles'), '') as label
    from clusters join docs using (doc) join bearer_groups using (original, name, type)
    where entity is null
    group by all
),
labelled as (
    select name, type, first_text, bool_and(is_distinctive) as is_distinctive,
        arg_min(label, (-uses, label)) as label
    from spellings
    group by all
)
select ((select count(*) from known) + (select count(*) from value_entities)
        + row_number() over (order by name, type, first_text))::integer as entity,
    concat_ws(':', 'name', name, type, doc_id) as entity_id, labelled.*
from labelled join docs on doc = first_text;

create or replace table bearer_entities as
select original, name, type, entity from bearer_groups join named_entities using (name, type, first_text);

create or replace table cluster_entities as
select cluster, entity, if(is_by_alias, 'alias', 'coreference') as method
from clusters
where entity is not null
union all
select cluster, bearer_entities.entity, 'name'
from clusters join docs using (doc) join bearer_entities using (original, name, type)
where clusters.entity is null;

drop table clusters;
drop table hints;
drop table surroundings;
drop table open_names;
drop table choices;
