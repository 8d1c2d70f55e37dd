-- The names that are still open, how far each can be trusted to mean one thing, and the other
-- names around them.

create or replace table open_names as
with open as (
    select cluster as item, doc, start_char, end_char, text, name, type, kind
    from clusters
    where cluster in (select min(cluster) from clusters where entity is null group by doc, name, type)
),
people as (
    select name, split_part(name, ' ', 1) as given, split_part(name, ' ', -1) as family
    from (select distinct name from clusters where kind = 'person' and contains(name, ' '))
),
common_given as (
    select unnest(getvariable('given_names')) as given
    union select given from people group by given having count(*) >= 50
),
common_family as (
    select unnest(getvariable('family_names')) as family
    union select family from people group by family having count(*) >= 50
),
common_people as (
    select name from people semi join common_given using (given) semi join common_family using (family)
    where len(string_split(name, ' ')) = 2
),
disambiguated as (select distinct name_of(unqualified(title)) as name from final_titles where is_ambiguous)
select *,
    case
        when kind in ('date', 'number') then false
        when name in (select sense_name from senses) then true
        when kind = 'person' and name in (from common_people) then false
        when name in (from disambiguated) then false
        else kind in ('place', 'organization') or regexp_matches(name, getvariable('full_name'))
    end as is_distinctive
from open;

-- That two texts both speak of a country says little.
create or replace view named_spans as
from (
    select doc, name, start_char from spans where kind not in ('date', 'number')
    union all
    select doc, name, start_char from links
)
where name not in (select name from senses union select sense_name from senses);

create or replace table surroundings as from opening_names('named_spans');
