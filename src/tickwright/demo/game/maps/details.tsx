<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="details" tilewidth="16" tileheight="16" tilecount="64" columns="16">
 <image source="../art/details.png" width="256" height="64" />
 <tile id="0">
  <properties>
   <property name="one_way" type="bool" value="true" />
  </properties>
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,0 16,0 16,5 0,5" />
   </object>
  </objectgroup>
 </tile>
 <tile id="1">
  <properties>
   <property name="one_way" type="bool" value="true" />
  </properties>
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,0 16,0 16,5 0,5" />
   </object>
  </objectgroup>
 </tile>
 <tile id="2">
  <properties>
   <property name="one_way" type="bool" value="true" />
  </properties>
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,0 16,0 16,5 0,5" />
   </object>
  </objectgroup>
 </tile>
 <tile id="5">
  <animation>
   <frame tileid="5" duration="130" />
   <frame tileid="6" duration="130" />
   <frame tileid="7" duration="130" />
   <frame tileid="8" duration="130" />
   <frame tileid="9" duration="130" />
   <frame tileid="10" duration="130" />
   <frame tileid="11" duration="130" />
   <frame tileid="12" duration="130" />
  </animation>
 </tile>
 <tile id="15">
  <animation>
   <frame tileid="15" duration="260" />
   <frame tileid="16" duration="260" />
   <frame tileid="17" duration="260" />
   <frame tileid="18" duration="260" />
   <frame tileid="19" duration="260" />
   <frame tileid="20" duration="260" />
  </animation>
 </tile>
 <tile id="21">
  <animation>
   <frame tileid="21" duration="390" />
   <frame tileid="22" duration="390" />
   <frame tileid="23" duration="390" />
   <frame tileid="24" duration="390" />
   <frame tileid="25" duration="390" />
   <frame tileid="26" duration="390" />
  </animation>
 </tile>
 <tile id="27">
  <animation>
   <frame tileid="27" duration="360" />
   <frame tileid="28" duration="360" />
   <frame tileid="29" duration="360" />
   <frame tileid="30" duration="360" />
  </animation>
 </tile>
 <tile id="31">
  <animation>
   <frame tileid="31" duration="360" />
   <frame tileid="32" duration="360" />
   <frame tileid="33" duration="360" />
   <frame tileid="34" duration="360" />
  </animation>
 </tile>
 <tile id="35">
  <animation>
   <frame tileid="35" duration="360" />
   <frame tileid="36" duration="360" />
   <frame tileid="37" duration="360" />
   <frame tileid="38" duration="360" />
  </animation>
 </tile>
 <tile id="39">
  <animation>
   <frame tileid="39" duration="360" />
   <frame tileid="40" duration="360" />
   <frame tileid="41" duration="360" />
   <frame tileid="42" duration="360" />
  </animation>
 </tile>
 <tile id="43">
  <animation>
   <frame tileid="43" duration="360" />
   <frame tileid="44" duration="360" />
   <frame tileid="45" duration="360" />
   <frame tileid="46" duration="360" />
  </animation>
 </tile>
 <tile id="47">
  <animation>
   <frame tileid="47" duration="360" />
   <frame tileid="48" duration="360" />
   <frame tileid="49" duration="360" />
   <frame tileid="50" duration="360" />
  </animation>
 </tile>
</tileset>
