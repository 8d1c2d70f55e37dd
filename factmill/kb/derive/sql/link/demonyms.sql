-- "French" is France as a citizenship, and the French language as a language. Each sense that a
-- document uses becomes a cluster, under the name that the rest of linking then looks up.

create or replace table senses as
select name_of(word) as name, sense, label, name_of(label) as sense_name, is_demonym from word_senses;

create or replace table cluster_senses as
with demonym_clusters as (
    select cluster, min(spans.name) filter (is_demonym) as name,
        bool_or(kind = 'place') as is_place, not bool_and(is_demonym) as has_country_name
    from spans left join (from senses where sense = 'country') using (name)
    where cluster in (select cluster from spans semi join (from senses where is_demonym) using (name))
    group by cluster
    having count(sense) = count(*) and not bool_or(kind = 'person')
),
-- The page's subject, or [[Dutch (film)|Dutch]], is no demonym.
free as (
    from demonym_clusters
    where cluster not in (
        select cluster from anchors join known using (entity)
        where (method = 'subject' or known.name = anchors.name)
            and anchors.name in (select name from senses where is_demonym)
    )
),
uses as (
    select cluster, demonym as sense, probability as weight, is_confident as is_shown
    from hints join free on object = cluster join relation_rules using (relation_id)
    where demonym is not null
    union all
    select cluster, sense, 0.1, true
    from anchors join free using (cluster) join known using (entity)
    join senses on senses.name = free.name and sense_name = known.name and sense = 'language'
    union all
    select cluster, 'country', 2, true from free where has_country_name
),
with_default as (
    from uses
    union all
    select cluster, 'country', 0, true
    from free anti join (from uses where is_shown) using (cluster) where is_place
),
ranked as (
    select cluster, sense, bool_or(is_shown) as is_shown,
        row_number() over (
            partition by cluster order by bool_or(is_shown) desc, max(weight) desc, sense) as place
    from with_default
    group by cluster, sense
)
-- The likeliest sense keeps the cluster's number.
select cluster, sense, label, sense_name, is_shown,
    if(place = 1 and is_shown, cluster, cluster + (place << 28)) as sense_cluster
from ranked join free using (cluster) join senses using (name, sense);

create or replace table sense_spans as
select mention + sense_cluster - cluster as mention, sense_cluster as cluster, doc, start_char,
    end_char, text, sense_name as name, is_shown, label,
    if(sense = 'country', 'place', 'other')::kind as kind, type
from spans join cluster_senses using (cluster)
where spans.name in (select name from senses where is_demonym);

delete from anchors where mention in (select mention from sense_spans);
delete from spans where mention in (select mention from sense_spans);
insert into spans by name
select mention, cluster, doc, start_char, end_char, text, name, kind,
    coalesce(types.type, sense_spans.type) as type
from sense_spans
left join (select kind::kind as kind, min(type) as type from kinds group by all) as types using (kind);
