<!-- Short articles written for factmill, in the form of a Wikipedia dump. The ids are its own. -->
<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">
  <siteinfo>
    <sitename>Example</sitename>
    <dbname>examplewiki</dbname>
    <case>first-letter</case>
    <namespaces>
      <namespace key="0" case="first-letter" />
      <namespace key="6" case="first-letter">File</namespace>
      <namespace key="10" case="first-letter">Template</namespace>
      <namespace key="14" case="first-letter">Category</namespace>
    </namespaces>
  </siteinfo>
  <page>
    <title>Ada Lovelace</title>
    <ns>0</ns>
    <id>1</id>
    <revision>
      <id>101</id>
      <text xml:space="preserve">{{Short description|English mathematician (1815–1852)}}
{{Infobox person
| name = Ada Lovelace
| birth_date = {{birth date|1815|12|10|df=y}}
| birth_place = [[London]], England
}}
'''Ada Lovelace''' ({{née|'''Byron'''}}; {{birth date|1815|12|10|df=y}}{{snd}}{{death date|1852|11|27|df=y}}) was an English mathematician. She was born in [[London]], the daughter of the poet [[Lord Byron]] and [[Lady Byron|Anne Isabella Milbanke]]. In 1843 Lovelace published notes on the [[Analytical Engine]] of [[Charles Babbage]], with a method for computing Bernoulli numbers on it.&lt;ref&gt;''Scientific Memoirs'', volume 3, 1843.&lt;/ref&gt;

== Life ==
She was tutored by [[Mary Somerville]] and [[Augustus De Morgan]]. In 1835 she married [[William King-Noel, 1st Earl of Lovelace|William King]]. She died in [[Marylebone]].

== References ==
{{Reflist}}
[[Category:English mathematicians]]</text>
    </revision>
  </page>
  <page>
    <title>Lord Byron</title>
    <ns>0</ns>
    <id>2</id>
    <revision>
      <id>102</id>
      <text xml:space="preserve">{{Use dmy dates}}
'''George Gordon Byron''' (22 January 1788{{snd}}19 April 1824), known as '''Lord Byron''', was an English poet. Byron was born in [[London]] and studied at [[Trinity College, Cambridge]]. He wrote ''[[Don Juan (poem)|Don Juan]]'' and ''[[Childe Harold's Pilgrimage]]''. In 1815 he married [[Lady Byron|Anne Isabella Milbanke]], and their daughter was [[Ada Byron|Ada Lovelace]]. He died in [[Missolonghi]], [[Greece]].</text>
    </revision>
  </page>
  <page>
    <title>Charles Babbage</title>
    <ns>0</ns>
    <id>3</id>
    <revision>
      <id>103</id>
      <text xml:space="preserve">[[File:Charles Babbage.jpg|thumb|Babbage in [[1860]]]]
'''Charles Babbage''' ({{IPAc-en|ˈ|b|æ|b|ɪ|dʒ}}; 26 December 1791{{snd}}18 October 1871) was an English mathematician and inventor. Born in [[London]], he was educated at the [[Cambridge University|University of Cambridge]] and was elected to the [[Royal Society]] in 1816. Babbage designed the [[Difference engine|Difference Engine]] and the [[Analytical Engine]].</text>
    </revision>
  </page>
  <page>
    <title>Analytical Engine</title>
    <ns>0</ns>
    <id>4</id>
    <revision>
      <id>104</id>
      <text xml:space="preserve">The '''Analytical Engine''' was a mechanical computer designed by the English mathematician [[Charles Babbage]], who first described it in 1837. It was to read its programs from punched cards, and was never finished. [[Ada Lovelace]] wrote an account of it in 1843.</text>
    </revision>
  </page>
  <page>
    <title>Alan Turing</title>
    <ns>0</ns>
    <id>5</id>
    <revision>
      <id>105</id>
      <text xml:space="preserve">{{Infobox scientist
| name = Alan Turing
| death_date = {{death date and age|1954|6|7|1912|6|23|df=y}}
}}
'''Alan Mathison Turing''' ({{IPAc-en|ˈ|tj|ʊər|ɪ|ŋ}}; 23 June 1912{{snd}}7 June 1954) was an English mathematician and computer scientist. Turing was born in [[London]] and studied at [[King's College, Cambridge]] and at [[Princeton University]]. During the [[Second World War]] he broke German ciphers at [[Bletchley Park]]. He died in [[Wilmslow]], [[Cheshire]].

== Career ==
He joined the [[National Physical Laboratory (United Kingdom)|National Physical Laboratory]] in 1945, and moved to [[Manchester]] in 1948. He was elected to the [[Royal Society]] in 1951.</text>
    </revision>
  </page>
  <page>
    <title>Bletchley Park</title>
    <ns>0</ns>
    <id>6</id>
    <revision>
      <id>106</id>
      <text xml:space="preserve">'''Bletchley Park''' is a country house in [[Milton Keynes]], [[Buckinghamshire]], [[England]]. In the [[Second World War]] it housed the [[Government Code and Cypher School]], where [[Alan Turing]] and [[Gordon Welchman]] worked. It is now a museum.</text>
    </revision>
  </page>
  <page>
    <title>Grace Hopper</title>
    <ns>0</ns>
    <id>7</id>
    <revision>
      <id>107</id>
      <text xml:space="preserve">'''Grace Brewster Hopper''' ({{née|'''Murray'''}}; {{birth date|1906|12|9}}{{snd}}{{death date|1992|1|1}}) was an American computer scientist and an officer of the [[United States Navy]]. She was born in [[New York City]], graduated from [[Vassar College]] in 1928, and took her doctorate at [[Yale University]] in 1934. Hopper received the [[National Medal of Technology]] in 1991.</text>
    </revision>
  </page>
  <page>
    <title>Marie Curie</title>
    <ns>0</ns>
    <id>8</id>
    <revision>
      <id>108</id>
      <text xml:space="preserve">{{Short description|Polish and French physicist and chemist}}
'''Marie Curie''' (born '''Maria Salomea Skłodowska'''; 7 November 1867{{snd}}4 July 1934) was a Polish and French physicist and chemist. She was born in [[Warsaw]] and studied at the [[University of Paris]]. With her husband, [[Pierre Curie]], she discovered polonium and radium. She received the [[Nobel Prize in Physics]] in 1903 and the [[Nobel Prize in Chemistry]] in 1911. Her daughters were [[Irène Joliot-Curie]] and [[Ève Curie]].

== Later life ==
She ran mobile X-ray units in the [[First World War]]. She died at [[Passy, Haute-Savoie|Passy]], in [[France]].

== See also ==
* [[Curie]]</text>
    </revision>
  </page>
  <page>
    <title>Pierre Curie</title>
    <ns>0</ns>
    <id>9</id>
    <revision>
      <id>109</id>
      <text xml:space="preserve">'''Pierre Curie''' ({{IPA|fr|pjɛʁ kyʁi|lang}}; 15 May 1859{{snd}}19 April 1906) was a French physicist. He was born in [[Paris]] and studied at the [[Sorbonne|University of Paris]]. In 1895 he married [[Maria Skłodowska]], with whom he shared the 1903 [[Nobel Prize in Physics]], together with [[Henri Becquerel]]. Curie died in Paris, in a street accident.</text>
    </revision>
  </page>
  <page>
    <title>Irène Joliot-Curie</title>
    <ns>0</ns>
    <id>10</id>
    <revision>
      <id>110</id>
      <text xml:space="preserve">'''Irène Joliot-Curie''' (12 September 1897{{snd}}17 March 1956) was a French chemist. She was born in [[Paris]], the elder daughter of [[Pierre Curie]] and [[Marie Curie]]. She married [[Frédéric Joliot-Curie|Frédéric Joliot]] in 1926, and they received the [[Nobel Prize in Chemistry]] in 1935.</text>
    </revision>
  </page>
  <page>
    <title>Albert Einstein</title>
    <ns>0</ns>
    <id>11</id>
    <revision>
      <id>111</id>
      <text xml:space="preserve">'''Albert Einstein''' ({{birth date|1879|3|14|df=y}}{{snd}}{{death date and age|1955|4|18|1879|3|14|df=y}}) was a German-born physicist who developed the theory of relativity. He was born in [[Ulm]] and studied at [[ETH Zurich]], in [[Switzerland]]. In 1903 he married [[Mileva Marić]]. Einstein received the 1921 [[Nobel Prize in Physics]]. From 1933 he worked at the [[Institute for Advanced Study]] in [[Princeton, New Jersey]], where he died.</text>
    </revision>
  </page>
  <page>
    <title>Niels Bohr</title>
    <ns>0</ns>
    <id>12</id>
    <revision>
      <id>112</id>
      <text xml:space="preserve">'''Niels Henrik David Bohr''' (7 October 1885{{snd}}18 November 1962) was a Danish physicist. Bohr was born in [[Copenhagen]] and educated at the [[University of Copenhagen]]. He received the [[Nobel Prize in Physics]] in 1922, and his son [[Aage Bohr]] received it in 1975.</text>
    </revision>
  </page>
  <page>
    <title>Alfred Nobel</title>
    <ns>0</ns>
    <id>13</id>
    <revision>
      <id>113</id>
      <text xml:space="preserve">'''Alfred Bernhard Nobel''' (21 October 1833{{snd}}10 December 1896) was a Swedish chemist and the inventor of dynamite. He was born in [[Stockholm]], a son of the engineer [[Immanuel Nobel]], and died in [[Sanremo]], [[Italy]]. His will founded the [[Nobel Prize]]s.</text>
    </revision>
  </page>
  <page>
    <title>Nobel Prize in Physics</title>
    <ns>0</ns>
    <id>14</id>
    <revision>
      <id>114</id>
      <text xml:space="preserve">The '''Nobel Prize in Physics''' is awarded each year by the [[Royal Swedish Academy of Sciences]] in [[Stockholm]], [[Sweden]]. It was founded by the will of [[Alfred Nobel]], and first given in 1901, to [[Wilhelm Röntgen]].
{| class="wikitable"
! Year !! Laureate
|-
| 1921 || [[Albert Einstein]]
|-
| 1922 || [[Niels Bohr]]
|}</text>
    </revision>
  </page>
  <page>
    <title>Frédéric Chopin</title>
    <ns>0</ns>
    <id>15</id>
    <revision>
      <id>115</id>
      <text xml:space="preserve">'''Frédéric Chopin''' (1 March 1810{{snd}}17 October 1849) was a Polish composer and pianist. He was born in [[Żelazowa Wola]] and grew up in [[Warsaw]]. In 1831 Chopin settled in [[Paris]], where he died.</text>
    </revision>
  </page>
  <page>
    <title>Mary Shelley</title>
    <ns>0</ns>
    <id>16</id>
    <revision>
      <id>116</id>
      <text xml:space="preserve">'''Mary Wollstonecraft Shelley''' ({{née|'''Godwin'''}}; 30 August 1797{{snd}}1 February 1851) was an English novelist, the author of ''[[Frankenstein]]''. She was born in [[London]] to the philosophers [[William Godwin]] and [[Mary Wollstonecraft]]. In 1816 she married the poet [[Percy Bysshe Shelley]].</text>
    </revision>
  </page>
  <page>
    <title>Frankenstein</title>
    <ns>0</ns>
    <id>17</id>
    <revision>
      <id>117</id>
      <text xml:space="preserve">{{Italic title}}
'''''Frankenstein''''' is a novel by the English writer [[Mary Shelley]], published in [[London]] in 1818. She began it in 1816 near [[Geneva]], when [[Lord Byron]] proposed that his guests each write a ghost story. Its main character is [[Victor Frankenstein]].</text>
    </revision>
  </page>
  <page>
    <title>Akira Kurosawa</title>
    <ns>0</ns>
    <id>18</id>
    <revision>
      <id>118</id>
      <text xml:space="preserve">{{nihongo|'''Akira Kurosawa'''|黒澤 明|Kurosawa Akira|March 23, 1910 – September 6, 1998}} was a Japanese film director. He was born in [[Tokyo]], and directed ''[[Rashomon]]'', ''[[Seven Samurai]]'' and ''[[Ran (film)|Ran]]''. Kurosawa married the actress [[Yōko Yaguchi]] in 1945.</text>
    </revision>
  </page>
  <page>
    <title>Seven Samurai</title>
    <ns>0</ns>
    <id>19</id>
    <revision>
      <id>119</id>
      <text xml:space="preserve">{{nihongo|'''''Seven Samurai'''''|七人の侍|Shichinin no Samurai}} is a 1954 Japanese film directed by [[Akira Kurosawa]]. It stars [[Toshiro Mifune]] and [[Takashi Shimura]], and has music by [[Fumio Hayasaka]]. The film was produced by [[Toho]].</text>
    </revision>
  </page>
  <page>
    <title>The Beatles</title>
    <ns>0</ns>
    <id>20</id>
    <revision>
      <id>120</id>
      <text xml:space="preserve">'''The Beatles''' were an English rock band formed in [[Liverpool]] in 1960. The members were [[John Lennon]], [[Paul McCartney]], [[George Harrison]] and [[Ringo Starr]]. The band signed to [[Parlophone]] in 1962, and broke up in 1970.</text>
    </revision>
  </page>
  <page>
    <title>Abbey Road</title>
    <ns>0</ns>
    <id>21</id>
    <revision>
      <id>121</id>
      <text xml:space="preserve">{{About|the album|the street|Abbey Road, London}}
'''''Abbey Road''''' is an album by [[the Beatles]], released on {{start date|1969|9|26|df=y}} by [[Apple Records]]. It was produced by [[George Martin]], and includes "[[Come Together]]" and "[[Here Comes the Sun]]".</text>
    </revision>
  </page>
  <page>
    <title>London</title>
    <ns>0</ns>
    <id>22</id>
    <revision>
      <id>122</id>
      <text xml:space="preserve">'''London''' is the capital of [[England]] and of the [[United Kingdom]]. It lies on the [[River Thames]], and was founded by the Romans as {{lang|la|Londinium}} in {{circa|47}}&amp;nbsp;AD.</text>
    </revision>
  </page>
  <page>
    <title>River Thames</title>
    <ns>0</ns>
    <id>23</id>
    <revision>
      <id>123</id>
      <text xml:space="preserve">The '''River Thames''' ({{IPAc-en|t|ɛ|m|z}} {{respell|TEMZ}}) is a river in southern [[England]], {{convert|215|mi|km}} long. It rises in [[Gloucestershire]], passes [[Oxford]] and [[London]], and flows into the [[North Sea]].</text>
    </revision>
  </page>
  <page>
    <title>United Kingdom</title>
    <ns>0</ns>
    <id>24</id>
    <revision>
      <id>124</id>
      <text xml:space="preserve">The '''United Kingdom''' ('''UK''') is a country in [[Europe]], made up of [[England]], [[Scotland]], [[Wales]] and [[Northern Ireland]]. Its capital is [[London]]. The United Kingdom is a founding member of the [[United Nations]] and of [[NATO]].</text>
    </revision>
  </page>
  <page>
    <title>University of Cambridge</title>
    <ns>0</ns>
    <id>25</id>
    <revision>
      <id>125</id>
      <text xml:space="preserve">The '''University of Cambridge''' is a university in [[Cambridge]], [[England]], founded in 1209. Its colleges include [[Trinity College, Cambridge|Trinity College]] and [[King's College, Cambridge|King's College]]. [[Isaac Newton]], [[Charles Babbage]] and [[Alan Turing]] studied there.</text>
    </revision>
  </page>
  <page>
    <title>Paris</title>
    <ns>0</ns>
    <id>26</id>
    <revision>
      <id>126</id>
      <text xml:space="preserve">'''Paris''' is the capital of [[France]]. It lies on the [[Seine]], in the [[Île-de-France]] region, and covers about {{convert|105|km2|sqmi}}. The [[Louvre]] and the [[Eiffel Tower]] are in Paris.</text>
    </revision>
  </page>
  <page>
    <title>Eiffel Tower</title>
    <ns>0</ns>
    <id>27</id>
    <revision>
      <id>127</id>
      <text xml:space="preserve">The '''Eiffel Tower''' ({{langx|fr|Tour Eiffel}}) is an iron tower in [[Paris]], [[France]]. It was built by the company of [[Gustave Eiffel]] and opened in 1889. {{As of|2022}}, it is {{convert|330|m|ft}} tall.</text>
    </revision>
  </page>
  <page>
    <title>University of Paris</title>
    <ns>0</ns>
    <id>28</id>
    <revision>
      <id>128</id>
      <text xml:space="preserve">The '''University of Paris''' ({{lang-fr|Université de Paris}}), often called the '''Sorbonne''', was a university in [[Paris]], [[France]]. It arose in {{circa|1150}} and was divided into thirteen universities in 1970.</text>
    </revision>
  </page>
  <page>
    <title>France</title>
    <ns>0</ns>
    <id>29</id>
    <revision>
      <id>129</id>
      <text xml:space="preserve">'''France''' is a country in western [[Europe]]. Its capital is [[Paris]], and its official language is [[French language|French]]. France borders [[Belgium]], [[Germany]], [[Switzerland]], [[Italy]] and [[Spain]], among others, and is a member of the [[European Union]].</text>
    </revision>
  </page>
  <page>
    <title>Warsaw</title>
    <ns>0</ns>
    <id>30</id>
    <revision>
      <id>130</id>
      <text xml:space="preserve">'''Warsaw''' ({{langx|pl|Warszawa}}) is the capital of [[Poland]]. It lies on the [[Vistula]], in the [[Masovian Voivodeship]]. [[Marie Curie]] was born in Warsaw in 1867.</text>
    </revision>
  </page>
  <page>
    <title>Poland</title>
    <ns>0</ns>
    <id>31</id>
    <revision>
      <id>131</id>
      <text xml:space="preserve">'''Poland''' is a country in central [[Europe]], on the [[Baltic Sea]]. Its capital is [[Warsaw]]. Poland joined [[NATO]] in 1999 and the [[European Union]] in 2004.</text>
    </revision>
  </page>
  <page>
    <title>Curie</title>
    <ns>0</ns>
    <id>32</id>
    <revision>
      <id>132</id>
      <text xml:space="preserve">'''Curie''' may refer to:
* [[Marie Curie]] (1867–1934), physicist and chemist
* [[Pierre Curie]] (1859–1906), physicist
* [[Curie (unit)]], a unit of radioactivity
{{Disambiguation}}</text>
    </revision>
  </page>
  <page>
    <title>Ada Byron</title>
    <ns>0</ns>
    <id>33</id>
    <redirect title="Ada Lovelace" />
    <revision>
      <id>133</id>
      <text xml:space="preserve">#REDIRECT [[Ada Lovelace]]</text>
    </revision>
  </page>
  <page>
    <title>Maria Skłodowska</title>
    <ns>0</ns>
    <id>34</id>
    <redirect title="Marie Curie" />
    <revision>
      <id>134</id>
      <text xml:space="preserve">#REDIRECT [[Marie Curie]]</text>
    </revision>
  </page>
  <page>
    <title>Sorbonne</title>
    <ns>0</ns>
    <id>35</id>
    <redirect title="University of Paris" />
    <revision>
      <id>135</id>
      <text xml:space="preserve">#REDIRECT [[University of Paris]]</text>
    </revision>
  </page>
  <page>
    <title>Cambridge University</title>
    <ns>0</ns>
    <id>36</id>
    <redirect title="University of Cambridge" />
    <revision>
      <id>136</id>
      <text xml:space="preserve">#REDIRECT [[University of Cambridge]]</text>
    </revision>
  </page>
  <page>
    <title>UK</title>
    <ns>0</ns>
    <id>37</id>
    <redirect title="United Kingdom" />
    <revision>
      <id>137</id>
      <text xml:space="preserve">#REDIRECT [[United Kingdom]]</text>
    </revision>
  </page>
</mediawiki>
